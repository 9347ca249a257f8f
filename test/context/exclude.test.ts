import { expect, test } from "vitest";
import { loadConfig, loadExclude, parseConfig } from "../../src/config/config.ts";
import { exclusionOf } from "../../src/context/exclude.ts";

const MEANT = ["secrets/a.txt", "data/list.csv"];
const ODD = [
  "app/[tenant]/page.tsx",
  "app/[[...slug]]/page.tsx",
  "Annual report/2025.md",
  "Smith, John/cv.md",
  "données/a.txt",
  "résumé/a.txt".normalize("NFD"),
  "#notes#",
  "-draft/a.txt",
];
const PATHS = [...MEANT, ...ODD, "report/a.md", "John/a.md", "draft/a.txt", "src/main.js", "README.md"];

function read(yaml: string, paths = PATHS) {
  const { excluded, unmatched } = exclusionOf(parseConfig("c.yml", yaml).exclude, [], paths);
  return { hidden: paths.filter(excluded), unmatched };
}

test.each([
  "\n  - secrets/\n  - data/",
  "\n  secrets/\n  data/",
  "\n  secrets\n  data",
  "\n  -secrets/\n  -data/",
  "\n  - secrets/\n   - data/",
  '\n  - secrets/\n    - "*.csv"',
  "\n  - secrets/\n    data/",
  "\n  – secrets/\n  • data/",
  "\n  1. secrets/\n  2. data/",
  " secrets/ data/",
  " /secrets list.csv",
  " secrets/, data/",
  " secrets/; data/",
  " secrets/，data/",
  " [secrets/ data/]",
  ' "[secrets/, data/]"',
  "\n  - secrets/, data/",
  "\n  - secrets/,\n  - data/,",
  "\n  - “secrets/”, “data/”",
  "\n  - '`secrets/`'\n  - data/",
  " >\n  secrets/\n  data/",
  " >- # private\n  secrets/ data/",
  " |\n  # Private, and {important}\n  secrets/ # keys, src\n\n  *.csv\t# customers",
  " |\n  - \"secrets/\"\n  * 'data/'",
  "\n  - secrets\\\n  - .\\data\\",
  "\n  - ./secrets\n  - data//list.csv",
  "\n  - /home/ann/shop/secrets/\n  - /Users/ann/code/shop/data/list.csv",
  "\n  - secrets/a.txt/\n  - DATA/",
  "\n  - \u200bsecrets/\n  - data/ *",
])("exclude:%j hides what was meant, and nothing else", (typed) => {
  expect(read(`exclude:${typed}\n`)).toEqual({ hidden: MEANT, unmatched: [] });
});

test.each([
  ["app/[tenant]/", ODD[0]],
  ["app/[tenant]/*.tsx", ODD[0]],
  ["app/\\[tenant\\]/", ODD[0]],
  ["app/[[...slug]]/", ODD[1]],
  ["Annual report/", ODD[2]],
  ["Annual\\ report/", ODD[2]],
  ["Smith, John/", ODD[3]],
  ["données/".normalize("NFD"), ODD[4]],
  ["résumé/", ODD[5]],
  ["#notes#", ODD[6]],
  ["-draft/", ODD[7]],
])("%j hides the path of that name alone", (pattern, path) => {
  for (const typed of [`['${pattern}']`, `|\n  ${pattern}`]) {
    expect(read(`exclude: ${typed}`)).toEqual({ hidden: [path], unmatched: [] });
  }
});

test.each([
  ["  - #secrets/", "one pattern after each dash"],
  ["  - path: secrets/", "one pattern after each dash"],
  ["  - [secrets/, data/]", "one pattern after each dash"],
  ["  - C:\\shop\\secrets", "from the repository's root"],
  ["  - ~/shop/secrets", "from the repository's root"],
  ["  - ../secrets", "from the repository's root"],
  ['  - "config\\notes"', "put / between folders"],
  ["  - ^secrets/.*", "no regular expressions"],
  ['  - "!secrets/"', 'drop the "!"'],
  ["  - !secrets/", "Put it in quotes"],
  ["    {a,b}/", "write out each part"],
])("%j is refused with its line and the fix", (line, fix) => {
  const reading = () => read(`exclude:\n  - data/\n${line}\n`);
  expect(reading).toThrow("c.yml, line 3: ");
  expect(reading).toThrow(fix);
});

test("an exclude that is indented into the key above it is refused, but a whole file may be indented", () => {
  expect(() => read("instructions: |\n  Be brief.\n  exclude: [secrets/]")).toThrow(
    "line 3: exclude is indented",
  );
  expect(read("  label: x\n  exclude: [secrets/, data/]").hidden).toEqual(MEANT);
});

test("a pattern, or a part of one, that matches no file is named", () => {
  expect(read("exclude:\n  - secrets/ dat/\n  - Old minutes/").unmatched).toEqual(["dat/", "Old minutes/"]);
});

test.each(["test data/", "test data", "/var/log/app/", "/private/customers/app/"])(
  "%j is not taken apart to find something to hide",
  (pattern) => {
    const paths = ["test/a.test.js", "src/data/x.ts", "app/main.rb"];
    expect(read(`exclude: ["${pattern}"]`, paths)).toEqual({ hidden: [], unmatched: [pattern] });
  },
);

test("each pattern that is read otherwise than it is written is named, with its reading", () => {
  const typed = ["secrets/ data/", "/home/ann/shop/src", "./report # old", "Annual report/", "a/ b/"];
  expect([...exclusionOf(typed, [], PATHS).reread]).toEqual([
    ["secrets/ data/", ["secrets/", "data/"]],
    ["/home/ann/shop/src", ["/src"]],
    ["./report # old", ["/report"]],
  ]);
});

test("`!` undoes a default or an earlier pattern, but nothing that another commit hides", () => {
  const paths = ["a.pem", "b.pem", "data/a", "data/b"];
  expect(read('exclude: ["!a.pem", "data/*", "!data/a"]', paths).hidden).toEqual(["b.pem", "data/b"]);
  const [one, other] = [
    ["data/*", "!data/a"],
    ["data/*", "!data/b", "!a.pem"],
  ];
  expect(paths.filter(exclusionOf(one, other, paths).excluded)).toEqual(paths);
});

test("another commit's exclude is read past faults in other keys, but not past its own", async () => {
  const at = (text: string) => loadExclude(async (path) => (path.endsWith(".yml") ? text : undefined), "abc");
  expect(await at("max_round: 9\nexclude: [data/]")).toEqual(["data/"]);
  await expect(at("excludes: [data/]")).rejects.toThrow("plan-council.yml at abc, line 1");
});

test("two configs are refused, under the label that either names", async () => {
  await expect(loadConfig(async (path) => (path.endsWith(".yaml") ? "label: go" : ""))).rejects.toMatchObject(
    {
      message: expect.stringContaining("Keep one"),
      label: "go",
    },
  );
});

test("words that each name a folder at the root hide them all", () => {
  const paths = ["secrets/a.txt", "data/b.csv", "app/main.rb"];
  expect(read("exclude: secrets data", paths)).toMatchObject({ hidden: paths.slice(0, 2) });
});
