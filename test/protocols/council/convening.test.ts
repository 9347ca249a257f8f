import { describe, expect, test } from "vitest";
import { ADVISORS } from "../../support/debate.ts";
import { council } from "../../support/memory/index.ts";
import { atFirst, translator } from "../../support/replies.ts";

test("a council frames, seats, hears, rebuts and sums up, and then asks which path to take", async () => {
  const s = await council();
  expect(s.branch.history.map(({ step }) => step.split("/")[0])).toEqual([
    ...["brief", "frame-1", "seat-1", ...Array(3).fill("opening"), "tensions-1"],
    ...[...Array(4).fill("rebuttal"), "positions", "synthesis"],
  ]);
  expect(s.first.report).toMatchObject({ situation: { kind: "asking" }, letters: ["A", "B"] });
  expect([s.lights(), s.merged()]).toEqual([[], false]);
});

describe("the frame", () => {
  test("of an unclear dilemma is asked about before anyone is seated", async () => {
    const s = await council({ "frame-1": { unclear: "Do you mean speed or size?" } });
    expect(s.asked()).toEqual(["frame-1"]);
    expect(s.comment()).toContain("Do you mean speed or size?");
    await s.say("/council decide Speed.");
    expect(s.prompt("frame-2")).toContain("alice answered: Speed.");
    expect(s.state().synthesis).not.toBeNull();
  });

  test("is asked about twice at most", async () => {
    const s = await council({ frame: { unclear: "What do you mean?" } });
    await s.say("/council decide Speed.");
    await s.say("/council decide I said speed.");
    expect([s.asked("frame").length, s.state().question.kind]).toEqual([3, "path"]);
  });

  test("in another language has the headings translated", async () => {
    const s = await council({
      frame: { inEnglish: false },
      "frame-1:headings": translator((phrase) => `«${phrase}»`),
    });
    expect(s.comment()).toContain("**«Recommendation»:** Keep the file for now.");
  });
});

describe("seating", () => {
  const seats = (...names: string[]) => names.map((name) => ({ name, reason: "It has a stake." }));

  test("proposes the nearest advisor to an unknown role, to confirm once", async () => {
    const s = await council({
      seat: { unknownRoles: [{ asked: "a lawyer", nearest: "security-advocate" }] },
    });
    expect(s.comment()).toContain("There is no advisor “a lawyer”; the nearest is `security-advocate`");
    expect(s.state().seats).toEqual([]);
    await s.say("/council decide A");
    expect(s.prompt("seat-2")).toContain("alice answered: A");
    expect(s.state().openings).toHaveLength(3);
  });

  test.each([
    ["too few for its breadth", { breadth: "complex" }, '"complex" takes exactly 5 advisors'],
    ["an advisor twice", { seats: seats(ADVISORS[0], ...ADVISORS.slice(0, 2)) }, "more than once"],
    ["a stress test with no devil's advocate", { stressTest: true }, "needs devils-advocate"],
  ])("is sent back for %s", async (_, changes, why) => {
    expect((await council({ seat: atFirst(changes) })).repair("seat-1")).toContain(why);
  });
});
