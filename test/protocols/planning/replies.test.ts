// What each step demands of a reply.

import { describe, expect, test } from "vitest";
import { drafting, NETWORK, Q1, replacing, step, stepping } from "../../support/drafts.ts";
import { plan } from "../../support/memory/index.ts";
import { atFirst, BLOCKED, plan as drafted, objection, planStep } from "../../support/replies.ts";

const seats = (...names: string[]) => ({ roster: names.map((name) => ({ name, focus: "Its part." })) });
const twice = (item: object) => [item, item];
const R1 = { id: "R-1", text: "There are notes.", quote: "We need notes" };
const answering = (...answers: string[]) => ({ constraints: [{ id: "SC-1", answers, text: "Review." }] });
const covering = (...covers: string[]) => ({
  edits: [{ op: "files", in: "S-1", files: planStep().files, covers }],
});
const withStep = (changes: object) => ({ plan: drafted({ steps: [planStep(changes)] }) });
const PERMITTED = { scenes: { draft: stepping({ permissions: NETWORK }) } };
const facts = [{ fact: "It is so.", path: "src/stores.js", quote: "limit" }];
const misquoted = { ...objection("backend", "concern"), quote: "Nobody wrote this." };

/** Gives the step's first reply these changes, and goes no further than its repair. */
async function repairOf(step: string, changes: object, { scenes = {}, ...options } = {}) {
  const scene = (s) => (call, reply) => atFirst(changes)(call, reply) ?? s.shutDown();
  return (await plan((s) => ({ ...scenes, [step]: scene(s) }), options)).repair(step);
}

describe.each([
  [
    "the Planner",
    "strategy-1",
    [
      ["one id for two requirements", { requirements: twice(R1) }, "requirements names R-1 more than once"],
      ["no requirement and no question", { requirements: [] }, "Give at least one requirement."],
      [
        "a requirement that nobody asked for",
        { requirements: [{ ...R1, quote: "and a dashboard" }] },
        'Nobody asked for "and a dashboard"',
      ],
      ["a requirement with no quotation", { requirements: [{ ...R1, quote: " " }] }, "or drop R-1"],
      ["a panel of one that nobody asked for", seats("backend"), "has 1 seat; it needs 2 to 7"],
      ["a specialist that does not exist", seats("backend", "legal"), 'There is no specialist "legal"'],
      ["one specialist in two seats", seats("data", "data"), "roster names data more than once"],
      [
        "a roster other than the config's",
        seats("data"),
        "roster lacks an entry for testing",
        { config: "specialists: [data, testing]" },
      ],
    ],
  ],
  [
    "the Security Counsel",
    "security-1",
    [
      ["a threat that no constraint answers", answering(), "No constraint answers T-1"],
      ["an answer to no threat", answering("T-1", "T-2"), "T-2, which is not a threat"],
    ],
  ],
  [
    "a drafter",
    "draft/backend",
    [
      [
        "citing a file that does not exist",
        withStep({ traps: facts }),
        "src/stores.js does not exist. The nearest path is src/store.js",
      ],
      [
        "one id for two choices",
        { plan: drafted({ choices: twice(Q1) }) },
        "choices names Q-1 more than once",
      ],
      ["a requirement that no step covers", withStep({ covers: ["SC-1"] }), "No step covers R-1"],
    ],
  ],
  [
    "a reviewer",
    "review-1/testing",
    [
      ["passing over a peer's plan", { plans: [] }, "plans lacks an entry for backend"],
      [
        "objecting to its own plan",
        { objections: [objection("testing")] },
        "You cannot object to draft-testing.md",
      ],
      [
        "quoting what the plan does not say",
        { objections: [misquoted] },
        'does not contain "Nobody wrote this."',
      ],
    ],
  ],
  [
    "a blocker's raiser",
    "review-2/testing",
    [
      [
        "neither holding nor withdrawing it",
        { positions: [] },
        "positions lacks an entry for O-1",
        { scenes: BLOCKED },
      ],
    ],
  ],
  [
    "a refiner",
    "refine-1/backend",
    [
      [
        "leaving an objection unanswered",
        { answers: [] },
        "answers lacks an entry for O-1",
        { scenes: BLOCKED },
      ],
      [
        "adopting an objection with no edit",
        { answers: [{ id: "O-1", move: "adopted", text: "Done." }] },
        "O-1 is adopted, but nothing is edited.",
        { scenes: BLOCKED },
      ],
      [
        "an edit that does not apply",
        { edits: [replacing("Nobody wrote this.", "")] },
        "Edit 1 (replace) does not apply",
        { scenes: BLOCKED },
      ],
    ],
  ],
  [
    "the Architect",
    "architecture-1",
    [
      ["a constraint that no step covers", covering("R-1", "T-1"), "No step covers SC-1"],
      [
        "covering what does not exist",
        covering("R-1", "SC-1", "T-9"),
        "T-9 is no requirement, threat or constraint",
      ],
      [
        "making a maintainer's choice",
        { choices: [{ id: "Q-1", answer: "Members." }] },
        "No maintainer has answered Q-1",
        { scenes: { draft: drafting({ choices: [Q1] }) } },
      ],
      [
        "removing a maintainer's choice",
        { edits: [{ op: "remove", in: "Q-1" }] },
        "Q-1 is the maintainers' to answer",
        { scenes: { draft: drafting({ choices: [Q1] }) } },
      ],
      ["choosing no plan", { chosen: null }, "chosen must be one of: backend, testing"],
      [
        "a trap that the code does not show",
        { edits: [{ op: "trap", in: "S-1", trap: facts[0] }] },
        "src/stores.js does not exist",
      ],
      [
        "following an instruction that nobody gave",
        { instructions: [{ id: "I-1", change: "Done." }] },
        "instructions names I-1",
      ],
    ],
  ],
  [
    "the Implementation Engineer",
    "specs-1",
    [
      ["an edit to what the plan says", { edits: [replacing("Describe", "Skip")] }, "edits[0]", PERMITTED],
      [
        "a shell line",
        { edits: [{ op: "verify", commands: [["npm ci && npm test"]] }] },
        "is a shell line",
        PERMITTED,
      ],
    ],
  ],
  [
    "the Auditor",
    "audit-1",
    [["a FAIL with no blocking finding", { verdict: "FAIL" }, "A FAIL needs at least one blocking finding"]],
  ],
])("%s is sent back for", (_, step, cases) => {
  test.each(cases)("%s", async (_, changes, why, options = {}) => {
    expect(await repairOf(step, changes, options)).toContain(why);
  });
});

test("a command that rewriting would change goes back to its author, until it can be stored as written", async () => {
  const root = "/home/alice/notes";
  const tries = [
    {
      steps: [step("S-1", "Clean", { details: `Run \`rm -rf ${root}/build\`.` })],
      verify: [["rm", "-rf", `${root}/build`]],
    },
    { verify: [["rm", "-rf", "<PROJECT_ROOT>/build"]] },
    { verify: [["rm", "-rf", "./build"]] },
  ];
  const s = await plan(
    { "draft/backend": (call, reply) => drafting(tries[call.turn])(call, reply) },
    { roots: [root] },
  );
  expect(s.model.calls.flatMap(({ repair }) => repair ?? [])).toEqual([
    expect.stringMatching(/S-1, `details`.*`verify`/s),
    expect.stringContaining("`verify`"),
  ]);
  expect(JSON.parse(s.file("plan.json")).steps[0].commands).toEqual([["rm", "-rf", "./build"]]);
  expect(s.merged()).toBe(true);
});

test("a reviewer may quote a step's files as it was shown them", async () => {
  const [{ action, path }] = planStep().files;
  const quote = `${action} ${path}`;
  const s = await plan({
    "review-1/testing": { objections: [{ ...objection("backend", "concern"), quote }] },
  });
  expect(s.prompt("review-1/testing")).toContain(quote);
  expect(s.model.calls.flatMap(({ repair }) => repair ?? [])).toEqual([]);
});
