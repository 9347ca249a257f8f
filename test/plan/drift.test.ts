import { expect, test } from "vitest";
import { driftOf } from "../../src/plan/drift.ts";
import { memoryRepo } from "../support/memory/codebase.ts";
import { plan, planStep } from "../support/replies.ts";

const TRAP = { fact: "It is lost.", path: "store.js", quote: "links = new Map()", line: 1 };
const STORE = { "store.js": "const links = new Map();\n" };
const touching = (action: string, path = "a.js", rest = {}) =>
  planStep({ files: [{ path, action }], ...rest });

async function drift(steps, files, { done = [], renames = {} } = {}) {
  const code = {
    repo: async () => memoryRepo(files),
    scrub: (text) => text,
    renames: async () => new Map(Object.entries(renames)),
  };
  const found = await driftOf(
    plan({ steps: steps.map((step, at) => ({ ...step, id: `S-${at + 1}` })) }),
    done,
    code,
  );
  return found.map(({ step, path, kind, to }) => [step, path, kind, to].join(" ").trim());
}

const citing = (trap = {}) => touching("create", "new.js", { traps: [{ ...TRAP, ...trap }] });

test.each([
  ["a file to change is gone", [touching("change")], {}, {}, "S-1 a.js gone"],
  [
    "it was renamed",
    [touching("change")],
    { "b.js": "" },
    { renames: { "a.js": "b.js" } },
    "S-1 a.js renamed b.js",
  ],
  [
    "a file to delete lives on",
    [touching("delete")],
    { "b.js": "" },
    { renames: { "a.js": "b.js" } },
    "S-1 a.js renamed b.js",
  ],
  ["a file to create exists", [touching("create")], { "a.js": "" }, {}, "S-1 a.js exists"],
  ["a cited line is gone", [citing()], { "store.js": "const links = [];" }, {}, "S-1 store.js citation"],
  ["a cited file is gone", [citing()], {}, {}, "S-1 store.js gone"],
  [
    "a step is done without its file",
    [touching("create"), touching("change")],
    {},
    { done: ["S-1"] },
    "S-2 a.js gone",
  ],
  [
    "a changed and cited file is gone",
    [touching("change", "store.js", { traps: [TRAP, TRAP] })],
    {},
    {},
    "S-1 store.js gone",
  ],
])("it is drift when %s", async (_, steps, files, options, found) => {
  expect(await drift(steps, files, options)).toEqual([found]);
});

test.each([
  [
    "a cited line has moved and been wrapped",
    [citing()],
    { "store.js": "\r\n\r\nconst links =\r\n\tnew Map();" },
    {},
  ],
  ["an earlier step will create the file", [touching("create"), touching("change")], {}, {}],
  ["an earlier step will delete it", [touching("delete"), touching("create")], { "a.js": "" }, {}],
  ["a file to delete is gone already", [touching("delete")], {}, {}],
  ["a done step made its file", [touching("create")], { "a.js": "" }, { done: ["S-1"] }],
  [
    "a done step rewrote a cited line",
    [touching("change", "store.js"), citing()],
    { "store.js": "" },
    { done: ["S-1"] },
  ],
  [
    "a trap never had a line or a quotation",
    [citing({ line: null, quote: "x" }), touching("change", "store.js", { traps: [{ ...TRAP, quote: "" }] })],
    STORE,
    {},
  ],
])("it is no drift when %s", async (_, steps, files, options) => {
  expect(await drift(steps, files, options)).toEqual([]);
});
