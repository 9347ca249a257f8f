import { describe, expect, test } from "vitest";
import { ADVISORS, tension } from "../../support/debate.ts";
import { council } from "../../support/memory/index.ts";
import { atFirst, REFUSAL } from "../../support/replies.ts";

const [PRAGMATIST, ARCHITECT, SECURITY] = ADVISORS;
const OPENING = `opening/${SECURITY}`;
const twice = (one: string[], other: string[]) => ({
  tensions: ["Now", "Safe"].map((title) => tension(title, one, other)),
});

describe("tensions", () => {
  test("get one speaker for each side, chosen so that everyone is heard", async () => {
    const { rebuttals } = (await council()).state();
    expect(rebuttals.map(({ tension, name }) => [tension, name])).toEqual([
      [1, PRAGMATIST],
      [1, ARCHITECT],
      [2, PRAGMATIST],
      [2, SECURITY],
    ]);
  });

  test.each([
    ["an advisor who is not seated", twice(ADVISORS, ["the-thinker"]), "the-thinker is not in this debate"],
    ["an advisor on both sides", twice([PRAGMATIST], ADVISORS), `${PRAGMATIST} is on both sides`],
    ["an advisor on no side", twice([PRAGMATIST], [ARCHITECT]), `${SECURITY} is on no side`],
  ])("are sent back for %s", async (_, changes, why) => {
    expect((await council({ tensions: atFirst(changes) })).repair("tensions-1")).toContain(why);
  });

  test("after too fast an agreement are sought once more, with a devil's advocate who hears the others", async () => {
    const s = await council({ tensions: { agreedTooFast: true } });
    expect(s.subjects().slice(6, 9)).toEqual([
      "tensions: 2 tensions; seats devils-advocate",
      "opening(devils-advocate): The point of devils-advocate.",
      "tensions: 2 tensions",
    ]);
    expect(s.prompt("opening/devils-advocate")).toContain(`The point of ${ARCHITECT}.`);
    expect(s.prompt(OPENING)).not.toContain("The point of");
  });

  test.each([
    ["A", /Recommendation:[\s\S]*Strongest dissent \(architect-advisor\)/],
    ["B", /There is no synthesis:\*\* the council was ended/],
  ])("that are under two are reported, and the answer %s is followed", async (answer, ending) => {
    const s = await council({ tensions: { tensions: [tension("Now or later", [PRAGMATIST], [ARCHITECT])] } });
    expect(s.comment()).toContain("1 real tension, too few for a debate");
    await s.say(`/council decide ${answer}`);
    expect(s.comment()).toMatch(ending);
    expect(s.state().rebuttals).toEqual([]);
  });
});

test("a rebuttal with no best case for the other side is sent back", async () => {
  const step = `rebuttal/1-${ARCHITECT}`;
  const s = await council({ [step]: atFirst({ bestCase: " " }) });
  expect(s.repair(step)).toContain("bestCase: must not be blank");
  expect(s.file(`rebuttal-1-${ARCHITECT}.md`)).toContain("It could break.");
  expect(s.state().excused).toEqual([]);
});

test("positions that leave out an advisor are sent back", async () => {
  const s = await council({ positions: atFirst({ shifts: [] }) });
  for (const name of ADVISORS) expect(s.repair("positions")).toContain(`shifts lacks an entry for ${name}`);
});

describe("an advisor", () => {
  test("out of character is sent back with the facilitator's reminder", async () => {
    const s = await council({
      [`${OPENING}:character`]: ({ task }, reply) => ({
        reply: { ...reply, inCharacter: !task.includes("Just ship"), reminder: "Name the risk." },
      }),
      [OPENING]: atFirst({ keyPoint: "Just ship it." }),
    });
    expect(s.repair(OPENING)).toContain("Out of character: Name the risk.");
    expect(s.comment()).not.toContain("Just ship");
    expect(s.state().usage.facilitator.calls).toBe(13);
  });

  test("that fails twice is excused, the rest go on, and the synthesis says so", async () => {
    const s = await council({
      [`${OPENING}:character`]: { inCharacter: false, reminder: "Name the risk." },
      [OPENING]: atFirst({ paragraphs: ["Only one."] }),
    });
    expect(s.callsFor(OPENING)).toHaveLength(2);
    expect(s.file("05_synthesis.md")).toContain("**security-advocate was excused**");
    expect(s.comment()).toMatch(/Recommendation[\s\S]*security-advocate was excused/);
    expect(s.asked("rebuttal").filter((step) => step.includes(SECURITY))).toEqual([]);
  });

  test.each([
    ["in the openings", { [OPENING]: REFUSAL, [`opening/${ARCHITECT}`]: REFUSAL }],
    ["in the rebuttals", { [`rebuttal/1-${ARCHITECT}`]: REFUSAL, [`rebuttal/2-${SECURITY}`]: REFUSAL }],
  ])("that is left alone %s ends the council with no synthesis", async (_, scenes) => {
    const s = await council(scenes);
    expect(s.comment()).toContain("fewer than two advisors were left");
    expect(s.asked()).not.toContain("synthesis");
  });

  test.each([
    ["an outage", { [OPENING]: () => ({ error: { status: 529, message: "Overloaded" } }) }],
    ["a facilitator who cannot judge", { [`${OPENING}:character`]: REFUSAL }],
  ])("is not excused for %s: the council waits, and is resumed whole", async (_, scenes) => {
    const s = await council(scenes);
    expect(s.comment()).toContain("`/council resume 1-1`");
    s.play();
    await s.say("/council resume 1-1");
    expect(s.state()).toMatchObject({ excused: [], phase: "asking" });
    expect(s.callsFor(`opening/${ARCHITECT}`)).toHaveLength(1);
  });

  test("that opens after a failure hears none of the others, and still takes its own place", async () => {
    const step = `opening/${PRAGMATIST}`;
    const s = await council({ [step]: () => ({ error: { status: 400, message: "No." } }) });
    s.play();
    await s.say("/council resume");
    expect(s.prompt(step)).not.toContain("The point of");
    expect(s.state().openings.map(({ name }) => name)).toEqual(ADVISORS);
  });
});
