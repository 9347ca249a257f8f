// What each step demands of a reply.
import { describe, expect, test } from "vitest";
import { plan } from "../../support/memory/index.ts";
import { atFirst, BLOCKED, objection, planStep, proposal } from "../../support/replies.ts";

const seats = (...names: string[]) => ({ roster: names.map((name) => ({ name, focus: "Its part." })) });
const twice = (item: object) => [item, item];
const R1 = { id: "R-1", text: "There are notes." };
const Q1 = { id: "Q-1", question: "Who reads them?", options: ["Anyone.", "Members."] };
const answering = (...answers: string[]) => ({ constraints: [{ id: "SC-1", answers, text: "Review." }] });
const guarding = (...guards: string[]) => ({
  components: [{ name: "Notes", responsibility: "Hold.", guards }],
});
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
      ["one id for two choices", { choices: twice(Q1) }, "choices names Q-1 more than once"],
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
        { plan: { ...proposal("backend"), facts } },
        "The nearest path is src/store.js",
      ],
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
      ["agreeing with itself", { agreements: [{ peer: "backend", point: "Yes." }] }, "not one of your peers"],
    ],
  ],
  [
    "the Architect",
    "architecture-1",
    [
      ["a constraint that no component guards", guarding("T-1"), "No component guards SC-1"],
      [
        "guarding what does not exist",
        guarding("T-1", "SC-1", "T-9"),
        "T-9, which is no threat or constraint",
      ],
      [
        "making a maintainer's choice",
        { choices: [{ id: "Q-1", answer: "Members." }] },
        "No maintainer has answered Q-1",
        { scenes: { strategy: { choices: [Q1] } } },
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
      [
        "an owner who is not on the panel",
        { steps: [planStep({ owner: "data" })] },
        "must be one of: backend, testing",
      ],
      [
        "a requirement that no step covers",
        { steps: [planStep({ covers: ["SC-1"] })] },
        "R-1 is neither covered",
      ],
    ],
  ],
  [
    "the Master Planner",
    "master-1",
    [
      [
        "leaving out a specialist",
        { contributions: [{ name: "backend", text: "All." }] },
        "lacks an entry for testing",
      ],
      ["a trap that the code does not show", { traps: facts }, "src/stores.js does not exist"],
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
    { details: `Run \`rm -rf ${root}/build\`.`, commands: [["rm", "-rf", `${root}/build`]] },
    { commands: [["rm", "-rf", "<PROJECT_ROOT>/build"]] },
    { commands: [["rm", "-rf", "./build"]] },
  ];
  const specs = ({ turn }, reply) => ({ reply: { ...reply, steps: [planStep(tries[turn])] } });
  const s = await plan({ specs }, { roots: [root] });
  expect(s.model.calls.flatMap(({ repair }) => repair ?? [])).toEqual([
    expect.stringMatching(/S-1, `details`.*S-1, `commands`/s),
    expect.stringContaining("S-1, `commands`"),
  ]);
  expect(JSON.parse(s.file("plan.json")).steps[0].commands).toEqual([["rm", "-rf", "./build"]]);
  expect(s.merged()).toBe(true);
});
