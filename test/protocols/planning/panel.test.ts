import { describe, expect, test } from "vitest";
import { plan } from "../../support/memory/index.ts";
import { askedIn, BLOCKED, objection, REFUSAL } from "../../support/replies.ts";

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
  expect(s.prompt("draft/testing")).not.toMatch(/backend part|draft\/backend/);
  expect(s.prompt("review-1/testing")).toContain("Do the backend part simply.");
});

test.each([[["backend", "data", "testing"]], [["backend", "data", "security", "testing"]]])(
  "on the panel %j, each plan gets two reviewers",
  async (seats) => {
    const s = await plan({}, { config: `specialists: [${seats}]` });
    const reviewed = seats.flatMap((seat) => askedIn(s.callsFor(`review-1/${seat}`)[0]).peers);
    expect(reviewed.sort()).toEqual(seats.flatMap((seat) => [seat, seat]));
  },
);

test("a later round is for the parties to open blockers alone, who read each other's refined plans", async () => {
  const scenes = { ...BLOCKED, "review-2/testing": { positions: move("withdrawn") } };
  const s = await plan(scenes, { config: "specialists: [backend, data, testing]" });
  expect(s.asked("review-2")).toEqual(["review-2/backend", "review-2/testing"]);
  expect(s.prompt("review-2/testing")).toContain("refined-backend-round1.md");
  expect(s.prompt("architecture-1")).toMatch(/refined-backend-round2\.md[\s\S]*refined-data-round1\.md/);
});

describe("a blocker", () => {
  test("that is adopted is closed, shows as a change, and is put to the Auditor", async () => {
    const s = await plan({
      ...BLOCKED,
      "refine-1/backend": { answers: move("adopted", "It is atomic now.") },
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
    const s = await plan({ ...BLOCKED, "refine-2/backend": { answers: move("adopted") } });
    expect(s.state().ledger[0].posts.map(({ by, move }) => `${by} ${move}`)).toEqual([
      "backend declined",
      "testing held",
      "backend adopted",
    ]);
    expect(s.merged()).toBe(true);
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

  test("that is raised in a refine is noted, and gets no answer and no thread", async () => {
    const s = await plan({ "refine-1/testing": { concerns: [objection("backend")] } });
    expect([standings(s), s.threads(), s.merged()]).toEqual([["noted"], [], true]);
  });
});

test("objections are numbered in the panel's order, and a review shows its blockers first, on the quoted line", async () => {
  const s = await plan({
    "review-1/backend": { objections: [objection("testing", "concern"), objection("testing")] },
    ...CONCERN,
    refine: (_, reply) => ({
      reply: { ...reply, answers: reply.answers.map((one) => ({ ...one, move: "adopted" })) },
    }),
  });
  expect(s.threads().map(({ key }) => key)).toEqual(["O-2", "O-1", "O-3"]);
  const { path, line } = s.threads()[2].anchor;
  expect(path).toBe(".plans/session-1/draft-backend.md");
  expect(s.file("draft-backend.md").split("\n")[line - 1]).toContain("Do the backend part simply.");
});
