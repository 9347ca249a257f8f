import { describe, expect, test } from "vitest";
import { openGit } from "../../src/adapters/git/git.ts";
import { modelDoor } from "../../src/context/door.ts";
import { rankFiles } from "../../src/context/ranking/index.ts";
import { makeRepo } from "../support/repos.ts";
import { githubToken, keyBody, pem } from "./keys.ts";
import { useTool } from "./tool.ts";

const BODY = keyBody("door");
const TOKEN = githubToken("door");
const ROWS = Array.from({ length: 20 }, (_, n) => `Customer ${n},customer${n}@example.com,Main Street ${n}`);
const LIST = `${ROWS.join("\n")}\n`;
const LICENCE = "# Copyright 2024 Acme Corporation\n# SPDX-License-Identifier: Apache-2.0\n";
const door = modelDoor(["/customers"], []);

async function open(files: Record<string, string>, exclude: string[] = []) {
  const { repo, warnings } = await door.open(await openGit(makeRepo(files).dir), "HEAD", exclude);
  return {
    repo,
    warnings,
    paths: (await repo.entries()).map(({ path }) => path),
    use: async (name: string, input: object) => (await useTool(repo, name, input)).output,
  };
}

test("no part of a file shows a credential, and no search tells whether a guess at one is right", async () => {
  const long = `${"a ".repeat(400)}token=${TOKEN} needle`;
  const { use } = await open({ "key.txt": pem(BODY), "notes.md": `token=${TOKEN}\n${long}\nplain` });
  expect(await use("read", { path: "key.txt", from: 2, to: 3 })).toMatch(/2\t\[REDACTED\]\n3\t\[REDACTED\]$/);
  expect(await use("search", { pattern: "needle" })).toMatch(/^notes.md:2: ….*token=\[REDACTED\] needle$/);
  expect(await use("search", { pattern: "^TOKEN|absent", regex: true })).toBe("notes.md:1: token=[REDACTED]");
  for (const pattern of [BODY[3].slice(0, 9), TOKEN.slice(0, 9), "token=g"]) {
    expect(await use("search", { pattern })).toBe("No matches.");
  }
  for (const other of ["REDACTED", "^token=.{10}$", "=$", "plain", "token"]) {
    const guess = (start: string) => use("search", { pattern: `${other}|${start}`, regex: true });
    expect(await guess(TOKEN.slice(0, 9))).toBe(await guess("ghp_wrong"));
  }
});

test("every turn of a conversation is redacted, and all else arrives as written", async () => {
  const sent: string[] = [];
  const turns = [
    { stop: "tools", answer: ([{ output }]) => chatAfter(output) },
    {
      stop: "paused",
      get resumed() {
        return chatAfter();
      },
    },
    { stop: "done", reply: (message: string) => chatAfter(message) },
  ];
  function chatAfter(...texts: string[]) {
    sent.push(...texts);
    return { send: async () => turns.shift() };
  }
  const model = modelDoor([], ["our-own-key"]).model({
    open: ({ system, shared, task }) => chatAfter(system, ...shared, task),
  });
  const text = `rm -rf /home/olduser\r\n${TOKEN} our-own-key `;
  const first = await model.open({ system: text, shared: [text], task: text }).send();
  const second = await first.answer([{ output: text }]).send();
  (await second.resumed.send()).reply(text);
  expect(sent).toEqual(Array(5).fill("rm -rf /home/olduser\r\n[REDACTED] [REDACTED] "));
});

test("an exact copy of a hidden file is hidden, unless it is trivial", async () => {
  const { paths, repo } = await open({
    "customers/a": LIST,
    "b.bak": LIST,
    "customers/c": "{}\n",
    "d.json": "{}\n",
  });
  expect(paths).toEqual(["d.json"]);
  expect([await repo.hides("b.bak"), await repo.hides("customers/absent")]).toEqual([true, false]);
});

test("a file stays visible when its twin is only build output, or holds only a licence", async () => {
  const css = "body { margin: 0; padding: 0 }\n";
  const twins = { "web/dist/app.css": css, "src/app.css": css, "customers/a.py": LICENCE, "b.py": LICENCE };
  expect(await open(twins, ["dist/"])).toMatchObject({ paths: ["b.py", "src/app.css"], warnings: [] });
});

test.each([
  [".env", "dist/"],
  ["dist/.env", "dist/"],
  ["dist/list.csv", "dist/list.csv"],
])("a copy of %s is hidden when %s is excluded, and a warning names it", async (path, pattern) => {
  const files = { [path]: LIST, "notes.txt": LIST, "dist/a.js": "", "customers/a": "" };
  const { paths, warnings } = await open(files, [pattern]);
  expect(paths).not.toContain("notes.txt");
  expect(warnings).toEqual([expect.stringMatching(/^Hidden from models as copies .*: notes\.txt\./)]);
});

test("a record may quote what also stands in a visible file, a licence, or an env file's remarks", async () => {
  const [code, unused] = ["export function openStore(file) {", "# OLD_PASSWORD=correct-horse-battery"];
  const said = [code, "## S-1 Database configuration", LICENCE, `${code}\n${ROWS[0]}`, unused];
  const { paths, warnings } = await open({
    "src/store.js": `${code}\n`,
    "customers/bundle.js": `${LICENCE}${code}\n${LIST}`,
    ".env.development": `# Database configuration\n${unused}\nDB=1\n`,
    ...Object.fromEntries(said.map((text, n) => [`.plans/${n}/draft.md`, text])),
  });
  expect(paths).toEqual([".plans/0/draft.md", ".plans/1/draft.md", ".plans/2/draft.md", "src/store.js"]);
  expect(warnings).toEqual([expect.stringContaining(": .plans/3, .plans/4.")]);
});

test("a pattern that is read otherwise than it is written is reported", async () => {
  const { warnings } = await open({ "customers/a": "", "b/c": "", "d.csv": "" }, ["b/ *.csv"]);
  expect(warnings).toEqual([expect.stringContaining('read "b/ *.csv" as "b/" and "*.csv"')]);
});

test("a record is hidden whole if it cites, names or quotes a hidden file", async () => {
  const said = [
    "It is so (`customers/gone.csv:2`).",
    "See customers/list.csv.",
    `A row: ${ROWS[3].replaceAll(",", "\\, ")} for one`,
    "It is so (`.env:1`).",
    "Keep the key in `.env`, for customers (`src/a.js:1`).",
  ];
  const records = said.flatMap((text, n) => [
    [`.plans/session-${n}/draft.md`, text],
    [`.plans/session-${n}/master-plan.md`, "# A plan"],
  ]);
  const { paths } = await open({ "customers/list.csv": LIST, ".env": "A=1", ...Object.fromEntries(records) });
  expect(paths).toEqual([".plans/session-4/draft.md", ".plans/session-4/master-plan.md"]);
});

test("ranking and search reach an earlier plan only by its path", async () => {
  const [one, twelve] = [".plans/session-1/master-plan.md", ".plans/session-12/master-plan.md"];
  const { repo, use } = await open({ [one]: "expiry", [twelve]: "expiry", "a.js": "expiry" });
  const ranked = async (request: string) => (await rankFiles(repo, request)).paths.toSorted();
  expect(await ranked("expiry")).toEqual(["a.js"]);
  expect(await ranked("expiry, as in .plans/session-12/")).toEqual([twelve, "a.js"]);
  expect(await ranked(`expiry, as in ${one}`)).toEqual([one, "a.js"]);
  expect(await use("search", { pattern: "expiry", path: "." })).toBe("a.js:1: expiry");
  expect(await use("search", { pattern: "expiry", path: ".plans/session-1" })).toBe(`${one}:1: expiry`);
});

describe("in a pull request", () => {
  const CODE = "import { readFileSync } from 'node:fs';\n";
  const OWN = Array.from({ length: 9 }, (_, n) => `export const value${n} = compute(${n});\n`).join("");
  const BASE = {
    "customers/list.csv": LIST,
    "customers/tool.js": `${CODE}${LIST}`,
    "a.js": OWN,
    "k.txt": pem(BODY),
  };

  async function shown(changes: Record<string, string | null>, files = [], base = {}) {
    const source = makeRepo({ ...BASE, ...base });
    const [from, commit] = [source.git("rev-parse", "HEAD"), source.commit(changes)];
    return door.pull(await openGit(source.dir), { from, commit, files }, []);
  }

  test.each([
    ["moved and mostly rewritten", { "customers/list.csv": null, "new/x": `${ROWS[0]}\n${OWN}` }],
    ["moved and given other separators", { "customers/list.csv": null, "new/x": LIST.replaceAll(",", ";") }],
    ["moved and wholly rewritten", { "customers/list.csv": null, "new/list.csv": "Someone else" }],
    ["copied and added to", { "new/x": `${LIST}${OWN}` }],
    ["copied in part", { "new/x": ROWS.slice(0, 2).join("\n") }],
    ["pasted into another file", { "a.js": `${OWN}${LIST}` }],
  ])("a hidden file that is %s stays hidden", async (_, changes) => {
    expect((await shown(changes)).hidden).toEqual([Object.keys(changes).at(-1)]);
  });

  test("code that only has a line in common with a hidden file is shown", async () => {
    const changes = { "a.js": `${CODE}${OWN}`, "b.js": `${CODE}${OWN}`, "customers/list.csv": null };
    expect((await shown(changes)).hidden).toEqual([]);
  });

  const BANNER = "// This file is part of the Acme shop.\n// Ask the platform team before you change it.\n";

  test.each([
    ["a licence", LICENCE, {}],
    ["a banner that visible files have too", BANNER, { "b.js": `${BANNER}b();` }],
  ])("a new file that shares only %s with a hidden one is shown", async (_, header, visible) => {
    const base = { "customers/index.js": `${header}run();`, ...visible };
    const added = { "new.js": `${header}${OWN.replaceAll("value", "other")}` };
    expect((await shown(added, [], base)).hidden).toEqual([]);
    expect((await shown({ ...added, "customers/index.js": null }, [], base)).hidden).toEqual([]);
  });

  test("visible code that is moved is shown, though a hidden file holds it too", async () => {
    const base = { "customers/bundle.js": `${OWN}${ROWS[0]}` };
    expect((await shown({ "a.js": null, "b.js": OWN }, [], base)).hidden).toEqual([]);
  });

  test("a copy of a hidden file stays hidden, though most of it stands in a visible one", async () => {
    const text = `${OWN}const merchant = "Main Street 7, the back door";\n`;
    expect((await shown({ "b.js": `${text}b();` }, [], { "customers/b.js": text })).hidden).toEqual(["b.js"]);
  });

  test("a hunk from the middle of a key shows none of it, old or new", async () => {
    const [added] = keyBody("added");
    const patch = `@@ -5,3 +5,3 @@ ${BODY[2]}\n ${BODY[3]}\n-${BODY[4]}\n+${added}\n ${BODY[5]}`;
    const { files } = await shown({ "k.txt": pem(BODY.with(4, added)) }, [
      { path: "k.txt", previousPath: "k.txt", patch },
    ]);
    expect(files[0].patch).toBe("@@ -5,3 +5,3 @@\n [REDACTED]\n-[REDACTED]\n+[REDACTED]\n [REDACTED]");
  });
});
