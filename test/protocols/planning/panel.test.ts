import { describe, expect, test } from "vitest";
import { adopting } from "../../support/drafts.ts";
import { plan } from "../../support/memory/index.ts";
import { askedIn, atFirst, BLOCKED, objection, REFUSAL } from "../../support/replies.ts";

const CONCERN = { "review-1/testing": { objections: [objection("backend", "concern")] } };
const move = (move: string, text = "So be it.") => [{ id: "O-1", move, text }];
const standings = (s) => s.first.report.ledger.map(({ standing }) => standing);

test("a panel that agrees has one round, and then the plan is designed, written up, audited and merged", async () => {
  const s = await plan();
  expect(s.branch.history.map(({ step }) => step)).toEqual([
    ...["brief", "strategy-1", "security-1", "draft/backend", "draft/testing"],
    ...["review-1/backend", "review-1/testing", "refine-1/backend", "refine-1/testing", "consensus-1"],
    ...["architecture-1", "specs-1", "master-1", "audit-1"],
  ]);
  expect([s.lights(), s.forum.ready, s.merged()]).toEqual([["success", "success"], true, true]);
});

test("a lone specialist is reviewed by nobody", async () => {
  const s = await plan({}, { config: "specialists: [data]" });
  expect(s.asked().slice(2, 4)).toEqual(["draft/data", "architecture-1"]);
  expect(s.merged()).toBe(true);
});

test("no specialist sees another's draft before it has written its own, even after a failure", async () => {
  const s = await plan({ "draft/testing": REFUSAL });
  s.play();
  await s.say("/plan resume");
  expect(s.prompt("draft/testing")).not.toMatch(/backend way|draft\/backend/);
  expect(s.prompt("review-1/testing")).toContain("Do it the backend way.");
});

test.each([[["backend", "data", "testing"]], [["backend", "data", "security", "testing"]]])(
  "on the panel %j, each plan gets two reviewers",
  async (seats) => {
    const s = await plan({}, { config: `specialists: [${seats}]` });
    const reviewed = seats.flatMap((seat) => askedIn(s.callsFor(`review-1/${seat}`)[0]).peers);
    expect(reviewed.sort()).toEqual(seats.flatMap((seat) => [seat, seat]));
  },
);

test("a later round is for the parties to open blockers alone, and its raiser reads the refined plan", async () => {
  const scenes = { ...BLOCKED, "review-2/testing": { positions: move("withdrawn") } };
  const s = await plan(scenes, { config: "specialists: [backend, data, testing]" });
  expect(s.asked("review-2")).toEqual(["review-2/testing"]);
  expect(s.prompt("review-2/testing")).toContain("refined-backend-round1.md");
  expect(s.prompt("architecture-1")).toMatch(/refined-backend-round2\.md[\s\S]*refined-data-round1\.md/);
});

describe("a blocker", () => {
  test("that is adopted is closed, shows as a change, and is put to the Auditor", async () => {
    const s = await plan({
      ...BLOCKED,
      "refine-1/backend": adopting(),
    });
    expect(s.comment()).toContain("**Changed (testing, O-1):** It is atomic now.");
    expect(askedIn(s.callsFor("audit-1")[0]).ids).toEqual(["O-1"]);
    expect([s.state().rounds.current, s.threads()[0].resolved, s.merged()]).toEqual([1, true, true]);
  });

  test("that is declined stays open until its raiser withdraws it", async () => {
    const s = await plan({ ...BLOCKED, "review-2/testing": { positions: move("withdrawn", "Persuaded.") } });
    expect(s.state().consensus.map(({ open }) => open)).toEqual([["O-1"], []]);
    expect(s.threads()).toMatchObject([
      {
        resolved: true,
        replies: [expect.stringContaining("never half written"), expect.stringContaining("Persuaded.")],
      },
    ]);
    expect(s.merged()).toBe(true);
  });

  test("that is held must be answered again", async () => {
    const s = await plan({ ...BLOCKED, "refine-2/backend": adopting() });
    expect(s.state().ledger[0].posts.map(({ by, move }) => `${by} ${move}`)).toEqual([
      "backend declined",
      "testing held",
      "backend adopted",
    ]);
    expect(s.merged()).toBe(true);
  });

  test("against a plan that is not chosen still waits for a ruling", async () => {
    const s = await plan({ ...BLOCKED, architecture: { chosen: "testing" } }, { config: "max_rounds: 1" });
    expect([s.first.report.hold, s.merged()]).toEqual([{ kind: "deadlock", blockers: ["O-1"] }, false]);
  });

  test("against the strategy holds no round, and is the Auditor's to weigh", async () => {
    const upstream = { ...objection("", "blocker", "01_strategy.md"), quote: "There are notes." };
    const s = await plan({ "review-1/testing": { objections: [upstream] } });
    expect([standings(s), askedIn(s.callsFor("audit-1")[0]).referred]).toEqual([["referred"], ["O-1"]]);
    expect([s.state().rounds.current, s.threads()[0].resolved, s.merged()]).toEqual([1, true, true]);
  });
});

describe("a concern", () => {
  test("that is declined holds nothing, and stays in the plan as dissent", async () => {
    const s = await plan(CONCERN);
    expect(s.comment()).toMatch(/Dissent \(testing, O-1\):\*\* This loses data\./);
    expect(s.file("master-plan.md")).toContain("This loses data.");
    expect([s.state().rounds.current, s.merged()]).toEqual([1, true]);
  });

  test("against a plan that is not chosen is in the record, and not in the master plan", async () => {
    const s = await plan({
      ...CONCERN,
      "review-1/backend": { objections: [{ ...objection("testing", "concern"), claim: "This is slow." }] },
      architecture: { chosen: "testing" },
    });
    expect(s.file("master-plan.md")).toMatch(/Do it the testing way[\s\S]*This is slow\./);
    for (const page of [s.file("master-plan.md"), s.page()]) expect(page).not.toContain("This loses data.");
    expect(s.file("consensus-round1.md")).toMatch(/This is slow\.[\s\S]*This loses data\./);
  });
});

test("objections are numbered in the panel's order, and a review shows its blockers first, on the quoted line", async () => {
  const s = await plan({
    "review-1/backend": { objections: [objection("testing", "concern"), objection("testing")] },
    ...CONCERN,
    refine: adopting(),
  });
  expect(s.threads().map(({ key }) => key)).toEqual(["O-2", "O-1", "O-3"]);
  const { path, line } = s.threads()[2].anchor;
  expect(path).toBe(".plans/session-1/draft-backend.md");
  expect(s.file("draft-backend.md").split("\n")[line - 1]).toContain("Do it the backend way.");
});

test("a review with no objection is committed and not posted, and its author is asked nothing", async () => {
  const s = await plan(CONCERN);
  expect(s.shown().reviews.map(({ key }) => key)).toEqual(["1-1-testing"]);
  expect(s.asked("refine")).toEqual(["refine-1/backend"]);
  expect(s.files()).toEqual(expect.arrayContaining(["review-backend.md", "refined-testing-round1.md"]));
});

describe("a seat that yields", () => {
  const to = (yieldTo: string) => ({ yieldTo, answers: [], rationale: `The plan of ${yieldTo} is safer.` });
  const MUTUAL = { "review-1/backend": { objections: [objection("testing")] }, ...BLOCKED };

  test("closes the objections to its plan, which the Architect cannot choose", async () => {
    const s = await plan({
      "review-1/testing": { objections: [objection("backend"), objection("backend", "concern")] },
      "refine-1/backend": to("testing"),
      architecture: atFirst({ chosen: "backend" }),
    });
    expect(s.file("refined-backend-round1.md")).toBe(
      "# backend yields to testing in round 1\n\nThe plan of testing is safer.\n",
    );
    expect([standings(s), s.threads().map(({ resolved }) => resolved)]).toEqual([
      ["yielded", "yielded"],
      [true, true],
    ]);
    expect(s.repair("architecture-1")).toContain("chosen must be one of: testing.");
    expect(s.file("master-plan.md")).toContain("Do it the testing way.");
    expect(s.file("master-plan.md")).not.toContain("Dissent");
    expect([s.subjects("consensus"), s.merged()]).toEqual([
      ["consensus: full in round 1, 0 open blockers"],
      true,
    ]);
  });

  test("may do so in a later round, which ends the dispute", async () => {
    const s = await plan({ ...BLOCKED, "refine-2/backend": to("testing") });
    expect([standings(s), s.state().chosen, s.asked("council"), s.merged()]).toEqual([
      ["yielded"],
      "testing",
      [],
      true,
    ]);
  });

  test("keeps its own blocker against the plan that it yields to", async () => {
    const s = await plan({ ...MUTUAL, "refine-1/backend": to("testing") });
    expect(s.asked("review-2")).toEqual(["review-2/backend"]);
    expect(s.first.report.hold).toEqual({ kind: "deadlock", blockers: ["O-1"] });
  });

  test("to one that has just yielded to it is asked again, and must answer", async () => {
    const s = await plan({
      ...MUTUAL,
      "refine-1/backend": to("testing"),
      "refine-1/testing": (call, reply) =>
        call.repair ? adopting()(call, reply) : { reply: { ...reply, ...to("backend") } },
    });
    expect(s.subjects("refine")).toEqual([
      "refine(backend): yields to testing",
      "refine(testing): backend yielded first",
      "refine(testing): adopted O-1",
    ]);
    expect(s.repair("refine-1/testing")).toContain("yieldTo may be only: null.");
    expect([standings(s), s.state().chosen, s.merged()]).toEqual([["adopted", "yielded"], "testing", true]);
  });

  test.each([
    ["itself", "backend", "full"],
    ["a seat that is not there", "data", "full"],
    ["a reviewer, who has no plan", "testing", "quick"],
  ])("to %s closes nothing", async (_, seat, depth) => {
    const s = await plan({ ...BLOCKED, "refine-1/backend": to(seat) }, { config: `depth: ${depth}` });
    expect([s.subjects().at(-1), standings(s)]).toEqual(["failure: refine-1/backend", ["unanswered"]]);
  });
});
