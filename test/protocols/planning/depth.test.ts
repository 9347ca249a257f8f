import { describe, expect, test } from "vitest";
import { adopting, NETWORK, stepping } from "../../support/drafts.ts";
import { at } from "../../support/memory/depths.ts";
import { plan, remark, rested } from "../../support/memory/index.ts";
import { BLOCKED, FAILING, REDESIGN } from "../../support/replies.ts";

const QUICK = ["strategy-1", "draft/backend", "review-1/testing", "audit-1"];
const BOUNDARY = { boundary: "The login form." };
const authors = (s) => s.files().flatMap((name) => /^draft-(.*)\.md$/.exec(name)?.[1] ?? []);

describe("the depth", () => {
  test.each([
    ["quick", "the Planner says so", "quick", {}, {}],
    ["full", "the Planner says so", "full", {}, {}],
    ["full", "the config names a panel", "quick", {}, { config: "specialists: [backend, testing]" }],
    [
      "full",
      "the request names a panel",
      "quick",
      {},
      { body: remark("Specialists needed: backend, testing") },
    ],
    ["full", "the Planner reads a panel in the request", "quick", { rosterWasRequested: true }, {}],
    ["full", "a trust boundary is touched", "quick", BOUNDARY, {}],
    ["full", "it is asked for", "quick", {}, { config: "depth: full" }],
    ["quick", "it is asked for, even at a trust boundary", "full", BOUNDARY, { config: "depth: quick" }],
  ])("is %s when %s", async (depth, _, said, more, options) => {
    const s = await plan({ strategy: { depth: said, ...more } }, options);
    expect([s.first.report.depth, s.merged()]).toEqual([depth, true]);
    expect(authors(s)).toEqual(depth === "quick" ? ["backend"] : ["backend", "testing"]);
  });

  test.each(["--depth full", "--depth=FULL", "—depth full"])(
    "is changed by replan %s, which is no amendment",
    async (flag) => {
      const s = await at("quick").rested();
      const { report } = await s.say(`/plan replan ${flag}`);
      expect([report.depth, authors(s), s.state().amendments]).toEqual(["full", ["backend", "testing"], []]);
      expect(s.lights()).toEqual(["success", "success"]);
    },
  );

  test("that a replan names stands for the next one, and the words around it reach the Planner", async () => {
    const s = await rested();
    await s.say("/plan replan --depth quick Think of the database.");
    const { report } = await s.say("/plan replan");
    expect([report.depth, authors(s)]).toEqual(["quick", ["backend"]]);
    expect(s.prompt("strategy-3")).toContain("<instruction>\nThink of the database.\n</instruction>");
  });

  test.each(["--depth deep", "--depth"])("in replan %s is answered, and changes nothing", async (flag) => {
    const s = await rested();
    const head = s.branch.head();
    await s.say(`/plan replan ${flag}`);
    expect([s.forum.answers, s.branch.head()]).toEqual([
      [expect.stringContaining("`quick`, `full` or `auto`")],
      head,
    ]);
  });
});

describe("a quick session", () => {
  const { plan } = at("quick");

  test("takes four conversations, and leaves every file", async () => {
    const s = await plan();
    expect([s.asked(), s.lights(), s.merged()]).toEqual([QUICK, ["success", "success"], true]);
    expect(s.files()).toEqual([
      ...[".gitattributes", ".ignore", "01_strategy.md", "02_security_constraints.md", "03_architecture.md"],
      ...["04_implementation_specs.md", "05_final_audit.md", "consensus-round1.md", "context.md"],
      ...["draft-backend.md", "master-plan.md", "plan.json", "reasoning.log", "refined-backend-round1.md"],
      ...["review-testing.md", "status.yaml"],
    ]);
  });

  test("takes five with a review to answer, whose edit reaches the master plan", async () => {
    const s = await plan({ ...BLOCKED, refine: adopting() });
    expect([s.asked(), s.merged()]).toEqual([QUICK.toSpliced(3, 0, "refine-1/backend"), true]);
    expect(s.file("master-plan.md")).toContain("- A crash leaves the old file whole.");
  });

  test("asks the Security Counsel about a trust boundary", async () => {
    const s = await plan({ strategy: BOUNDARY });
    expect(s.asked()).toEqual(QUICK.toSpliced(1, 0, "security-1"));
    expect(s.file("master-plan.md")).toContain("## Must hold\n\n- The notes are reviewed.");
  });

  test("takes the first two seats of a named panel", async () => {
    const s = await plan({}, { config: "specialists: [data, devops, testing]" });
    expect(s.asked().slice(1, -1)).toEqual(["draft/data", "review-1/devops"]);
  });
});

test.each(["quick", "full"])(
  "at depth %s, a plan that nobody reviewed has no full consensus",
  async (depth) => {
    const s = await at(depth).plan({}, { config: "specialists: [data]" });
    expect([s.asked("review"), s.first.report.consensus.level, s.merged()]).toEqual([[], "partial", true]);
  },
);

describe("the Implementation Engineer", () => {
  const NEEDY = { draft: stepping({ permissions: NETWORK }) };

  test.each([
    ["no step needs a permission", "full", {}],
    ["the session is quick", "quick", NEEDY],
  ])("is not asked when %s", async (_, depth, scenes) => {
    const s = await at(depth).plan(scenes);
    expect([s.asked("specs"), s.subjects("specs"), s.merged()]).toEqual([
      [],
      ["specs: 1 step, 1 file"],
      true,
    ]);
  });

  test("may narrow a step's permissions, and is not asked again for a revision", async () => {
    const edits = [
      { op: "permissions", in: "S-1", permissions: { ...NETWORK, network: ["mirror.example"] } },
    ];
    const s = await rested({ ...NEEDY, specs: { edits } });
    expect(s.file("master-plan.md").match(/Network: .*/g)).toEqual(["Network: mirror.example"]);
    await s.say("/plan revise mail them");
    expect(s.asked()).toEqual(REDESIGN);
  });

  test("is asked about the new plan after a REPLAN", async () => {
    const s = await plan({ ...NEEDY, "audit-1": { ...FAILING, verdict: "REPLAN" } });
    expect(s.asked("specs")).toEqual(["specs-1", "specs-2"]);
  });

  test("is asked when a quick session is planned again in full", async () => {
    const s = await at("quick").rested(NEEDY);
    await s.say("/plan replan --depth full");
    expect(s.asked("specs")).toEqual(["specs-2"]);
  });
});
