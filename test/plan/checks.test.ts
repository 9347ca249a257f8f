import { describe, expect, test } from "vitest";
import { checkPlan } from "../../src/plan/checks.ts";
import { plan, planStep } from "../support/replies.ts";

const repo = {
  entries: async () => [{ path: "src/store.js" }],
  hides: async (path: string) => path === ".env",
  read: async (path: string) => (path === "src/store.js" ? "const links = new Map();" : undefined),
};
const state = {
  strategy: { requirements: [{ id: "R-1" }] },
  security: { threats: [{ id: "T-1" }], constraints: [{ id: "SC-1", answers: ["T-1"] }] },
};

/** The steps are numbered in the order given. */
async function problemsOf(changes: object[], whole = {}) {
  const usual = { files: [], covers: ["R-1", "SC-1"] };
  const steps = changes.map((change, index) => planStep({ id: `S-${index + 1}`, ...usual, ...change }));
  const checks = await checkPlan(plan({ steps, ...whole }), state, { repo, scrub: (text) => text });
  return checks.flatMap(({ name, problems }) => problems.map((problem) => `${name}: ${problem}`));
}

const does = (action: string, path: string, ...dependsOn: string[]) => ({
  files: [{ path, action }],
  dependsOn,
});
const creating = (count: number) => ({
  files: Array.from({ length: count }, (_, n) => ({ path: `${n}.js`, action: "create" })),
});

describe("sound", () => {
  test.each([
    ["changing a file at the base", [does("change", "src/store.js")]],
    [
      "changing what an indirect prerequisite creates",
      [does("create", "a"), { dependsOn: ["S-1"] }, does("change", "a", "S-2")],
    ],
    [
      "creating a file again after deleting it",
      [does("delete", "src/store.js"), does("create", "src/store.js", "S-1")],
    ],
    ["touching 15 files", [creating(15)]],
    [
      "citing a passage that is there",
      [{ traps: [{ fact: "A map.", path: "src/store.js", quote: "new Map" }] }],
    ],
    ["leaving a step to the commands", [{ tests: [] }]],
  ])("is %s", async (_, steps) => {
    expect(await problemsOf(steps)).toEqual([]);
  });

  test("is a command with a space in an argument", async () => {
    expect(await problemsOf([{}], { verify: [["npm", "test", "-t", "a | b"]] })).toEqual([]);
  });
});

test.each([
  [
    /^files: .*does not exist by then\. The nearest path is src\/store\.js/,
    [does("change", "src/stores.js")],
  ],
  [
    /^files: S-2 .*does not exist by then/,
    [does("delete", "src/store.js"), does("change", "src/store.js", "S-1")],
  ],
  [/^files: .*already exists/, [does("create", "src/store.js")]],
  [/^files: .*does not depend on S-1/, [does("create", "a"), does("change", "a")]],
  [/^files: .*is a folder/, [does("delete", "src")]],
  ...["/etc/hosts", "../a", "./a", ".git/config", "docs/", ""].map((path) => [
    /^files: .*not a file's path/,
    [does("create", path)],
  ]),
  [
    /^order: S-1 depends on S-2, which is not a step before it\.$/,
    [{ dependsOn: ["S-2"] }, { dependsOn: ["S-1"] }, { dependsOn: ["S-1"] }],
  ],
  [/^order: .*S-9, which is not a step/, [{ dependsOn: ["S-9"] }]],
  [/^order: .*S-1 more than once/, [{}, { id: "S-1" }]],
  [/^coverage: No step covers R-1/, [{ covers: ["SC-1"] }]],
  [/^coverage: No step covers SC-1/, [{ covers: ["R-1", "T-1"] }]],
  [/^coverage: R-2 is no requirement/, [{ covers: ["R-1", "SC-1", "R-2"] }]],
  [/^order: S-1 ships with S-1/, [{ shipsWith: ["S-1"] }]],
  [
    /^citations: .*does not contain/,
    [{ traps: [{ fact: "A set.", path: "src/store.js", quote: "new Set" }] }],
  ],
  [/^verification: Nothing says/, [{ tests: [] }], { verify: [] }],
  ...[["npm test"], ["make", "&&", "ls"], []].map((argv) => [
    /^verification: .*one program/,
    [{}],
    { verify: [argv] },
  ]),
  [/^size: S-1 touches 16 files/, [creating(16)]],
])("the one problem is %s (%#)", async (problem, steps, whole = {}) => {
  expect(await problemsOf(steps, whole)).toEqual([expect.stringMatching(problem)]);
});

test("a file that is hidden cannot be created, since it exists", async () => {
  expect(await problemsOf([does("create", ".env")])).toEqual([
    expect.stringContaining("S-1 would create .env, which already exists"),
  ]);
});
