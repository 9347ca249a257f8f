import { expect, test } from "vitest";
import { openGit } from "../../src/adapters/git/git.ts";
import { repoAt } from "../../src/adapters/git/repo.ts";
import { citationProblems, lineOf } from "../../src/context/citation.ts";
import { scrubber } from "../../src/text/index.ts";
import { makeRepo } from "../support/repos.ts";

const TEXT = "\ufeffconst a = 1;\r\n\r\nfunction add(x,\r\n\ty) {\r\n  return '添加';\r\n}\r\n";

test.each([
  ["const a", 1],
  ["function add(x, y) {", 3],
  ["\n  y)", 4],
  ["return  '添加'", 5],
  ["Const a", null],
  ["return 2", null],
  [" \n", null],
])("the quotation %j is on line %s", (quote, line) => {
  expect(lineOf(TEXT, quote)).toBe(line);
});

test("a wrong quotation and a wrong path are each named, and a redacted quotation is still found", async () => {
  const { dir } = makeRepo({ "src/store.js": 'open("/home/alice/db", "hunter2-hunter2");\n' });
  const repo = repoAt(await openGit(dir), "HEAD", () => false);
  const scrub = scrubber({ secrets: ["hunter2-hunter2"], roots: ["/home/alice"] });
  const problems = await citationProblems({ repo, scrub }, [
    { path: "src/store.js", quote: '"<PROJECT_ROOT>/db", "[REDACTED]"' },
    { path: "src/store.js", quote: "close(" },
    { path: "src/stores.js", quote: "open(" },
  ]);
  expect(problems).toEqual([
    'src/store.js does not contain the quoted text: "close(".',
    "The cited file src/stores.js does not exist. The nearest path is src/store.js.",
  ]);
});
