import { describe, expect, test } from "vitest";
import { venue } from "../support/council.ts";
import { ADVISORS, tension } from "../support/debate.ts";
import { objection, panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

const [PRAGMATIST, ARCHITECT, SECURITY] = ADVISORS;
const callsFor = (w, step: string) => w.model.calls.filter((call) => call.step === step);
const REFUSAL = () => ({ stop: "refusal" });

async function debate(scenes = {}, options = {}) {
  const w = await venue({ respond: panel(scenes), ...options });
  await w.say("/council");
  return w;
}

describe("who is heard", () => {
  test("outsiders, unlisted bots, quotations and our own text start nothing, and get no reaction", async () => {
    const w = await venue();
    await w.say("/council", { by: "mallory" });
    await w.say("/council", { by: "helper[bot]" });
    await w.say("> /council");
    await w.say("<!-- plan-council:status:1 -->\n/council");
    expect(w.model.calls).toEqual([]);
    expect(w.github.requests.filter(({ method }) => method !== "GET")).toEqual([]);
  });

  test("a comment that is delivered again convenes nothing more", async () => {
    const w = await venue();
    const payload = w.repo.comment(2, "/council");
    await Promise.all([w.deliver("issue_comment", payload), w.deliver("issue_comment", payload)]);
    await w.deliver("issue_comment", payload);
    expect(w.repo.git("branch", "--list", "council/*").trim()).toBe("council/2-1");
    expect(callsFor(w, "synthesis")).toHaveLength(1);
    expect(w.repo.commentsOn(2)).toHaveLength(2);
  });

  test("an outsider cannot decide, and a mistyped answer gets help", async () => {
    const w = await debate();
    await w.say("/council decide B", { by: "mallory" });
    await w.say("/council deicde B");
    await w.say("/council decide F");
    expect(w.state().answers).toEqual([]);
    expect(w.answers()).toEqual([
      expect.stringContaining("| `/council decide <answer>` |"),
      expect.stringContaining("one of A, B"),
    ]);
  });

  test("on an issue it reads the conversation and the default branch, and posts no review", async () => {
    const w = await venue();
    w.repo.comment(1, "I would use <!-- a secret order --> SQLite.", "mallory");
    await w.say("/council Which store?", { on: 1 });
    expect(w.file("context.md", "1-1")).toMatch(
      /Which store\?[\s\S]*We need notes[\s\S]*`mallory` \(untrusted\)[\s\S]*I would use +SQLite/,
    );
    expect(w.state("1-1").matter.commit).toBe(w.repo.git("rev-parse", "main"));
    expect(w.comment("1-1")).toContain("Keep the file for now.");
  });

  test("on a pull request it reads the review threads, and keeps to the head that it named", async () => {
    const w = await venue();
    const head = w.repo.pulls[0].headSha;
    w.repo.lineComment({ number: 2, path: "src/store.js", line: 2, body: "Why ten?" });
    w.model.respond = panel({
      seat: () => void w.repo.push({ pull: 2, files: { "src/store.js": "// gone\n" } }),
      synthesis: { notes: [{ text: "Ten is a guess.", path: "src/store.js", quote: "limit = 10" }] },
    });
    await w.say("/council");
    expect(w.file("context.md")).toMatch(
      /on `src\/store.js`[\s\S]*Why ten\?[\s\S]*\+export const limit = 10/,
    );
    expect(w.comment()).toContain(head.slice(0, 8));
    expect(w.repo.threadsOn(2)[1]).toMatchObject({ commit: head, line: 2 });
  });

  test("a huge and partly binary pull request is debated within the limit, and the comment says what was not read", async () => {
    const many = Array.from({ length: 3_100 }, (_, n) => [
      `src/gen/f${n}.js`,
      `export const n = ${n}; // ${"x".repeat(60)}\n`,
    ]);
    const odd = {
      "a.png": Buffer.from([137, 80, 0, 0]),
      "big.js": "let a;\n".repeat(9_000),
      ".env": "PASSWORD=hunter2\n",
    };
    const w = await debate({}, { pull: { files: { ...odd, ...Object.fromEntries(many) } } });
    expect(w.comment()).toMatch(
      /Keep the file for now[\s\S]*\*\*Not read\*\* \(the limit is 120000 characters/,
    );
    for (const part of [
      "1 file binary or empty (`a.png`)",
      "too long a diff (`big.js`)",
      "(`.env`)",
      "past the size limit",
      "103 files beyond what GitHub lists",
    ]) {
      expect(w.comment()).toContain(part);
    }
    expect(w.file("context.md").length).toBeLessThan(130_000);
    expect(JSON.stringify(w.model.calls.map(({ shared }) => shared))).not.toContain("hunter2");
  });
});

describe("side paths", () => {
  test("an unclear dilemma is asked about before anyone is seated", async () => {
    const w = await debate({ "frame-1": { unclear: "Do you mean speed or size?" } });
    expect(w.asked()).toEqual(["frame-1"]);
    expect(w.comment()).toContain("Do you mean speed or size?");
    await w.say("/council decide Speed.");
    expect(callsFor(w, "frame-2")[0].task).toContain("alice answered: Speed.");
    expect(w.state().synthesis).not.toBeNull();
  });

  test("an unknown role gets the nearest proposed, to confirm", async () => {
    const w = await debate({ "seat-1": { unknownRoles: [{ asked: "a lawyer", nearest: SECURITY }] } });
    expect(w.comment()).toContain("There is no advisor “a lawyer”; the nearest is `security-advocate`");
    expect(w.state().seats).toEqual([]);
    await w.say("/council decide A");
    expect(callsFor(w, "seat-2")[0].task).toContain("alice answered: A");
    expect(w.state().openings).toHaveLength(3);
  });

  test("agreement that came too fast seats the devil's advocate, who hears the others, and tensions are sought again", async () => {
    const w = await debate({ "tensions-1": { agreedTooFast: true } });
    expect(w.subjects().slice(6, 9)).toEqual([
      "tensions: 2 tensions; seats devils-advocate",
      "opening(devils-advocate): The point of devils-advocate.",
      "tensions: 2 tensions",
    ]);
    expect(callsFor(w, "opening/devils-advocate")[0].shared[1]).toContain(`The point of ${ARCHITECT}.`);
    expect(callsFor(w, `opening/${SECURITY}`)[0].shared[1]).not.toContain("The point of");
  });

  test.each([
    ["A", /Recommendation:[\s\S]*Strongest dissent \(architect-advisor\)/],
    ["B", /There is no synthesis:\*\* the council was ended/],
  ])("under two tensions it says so, and follows the answer %s", async (answer, ending) => {
    const w = await debate({ tensions: { tensions: [tension("Now or later", [PRAGMATIST], [ARCHITECT])] } });
    expect(w.comment()).toContain("1 real tension, too few for a debate");
    await w.say(`/council decide ${answer}`);
    expect(w.comment()).toMatch(ending);
    expect(w.state().rebuttals).toEqual([]);
  });

  test("a rebuttal with no best case for the other side is sent back", async () => {
    const step = `rebuttal/1-${ARCHITECT}`;
    const w = await debate({
      [step]: ({ turn }, reply) => ({ reply: { ...reply, ...(turn === 0 && { bestCase: " " }) } }),
    });
    expect(callsFor(w, step)[1].repair).toContain("bestCase: must not be blank");
    expect(w.file(`rebuttal-1-${ARCHITECT}.md`)).toContain("It could break.");
    expect(w.state().excused).toEqual([]);
  });

  test("an advisor out of character is sent back with the facilitator's reminder", async () => {
    const step = `opening/${SECURITY}`;
    const w = await debate({
      [`${step}:character`]: ({ task }, reply) => ({
        reply: { ...reply, inCharacter: !task.includes("Just ship"), reminder: "Name the risk." },
      }),
      [step]: ({ turn }, reply) => ({
        reply: { ...reply, ...(turn === 0 && { keyPoint: "Just ship it." }) },
      }),
    });
    expect(callsFor(w, step)[1].repair).toContain("Out of character: Name the risk.");
    expect(w.comment()).not.toContain("Just ship");
    expect(w.state().usage.facilitator.calls).toBe(13);
  });

  test("an advisor that fails twice is excused, the rest go on, and the synthesis says so", async () => {
    const step = `opening/${SECURITY}`;
    const w = await debate({
      [`${step}:character`]: { inCharacter: false, reminder: "Name the risk." },
      [step]: ({ turn }, reply) => ({
        reply: { ...reply, ...(turn === 0 && { paragraphs: ["Only one."] }) },
      }),
    });
    expect(callsFor(w, step)).toHaveLength(2);
    expect(w.file("05_synthesis.md")).toContain("**security-advocate was excused**");
    expect(w.comment()).toMatch(/Recommendation[\s\S]*security-advocate was excused/);
    expect(w.asked().filter((asked) => asked.startsWith("rebuttal") && asked.includes(SECURITY))).toEqual([]);
  });

  test("with fewer than two advisors left there is no synthesis", async () => {
    const w = await debate({ [`opening/${SECURITY}`]: REFUSAL, [`opening/${ARCHITECT}`]: REFUSAL });
    expect(w.comment()).toContain("fewer than two advisors were left");
    expect(w.asked()).not.toContain("synthesis");
  });

  test("an outage excuses nobody: the council waits, and is resumed whole", async () => {
    const w = await debate({
      [`opening/${SECURITY}`]: () => ({
        error: { status: 529, type: "overloaded_error", message: "Overloaded" },
      }),
    });
    expect(w.comment()).toContain("`/council resume 2-1`");
    w.model.respond = panel();
    await w.say("/council resume 2-1");
    expect(w.state()).toMatchObject({ excused: [], phase: "asking" });
    expect(callsFor(w, `opening/${ARCHITECT}`)).toHaveLength(1);
  });

  test("one that GitHub failed before it could begin is started by resume", async () => {
    const w = await venue();
    const mend = w.github.intercept(({ operation }) =>
      operation === "pulls.listFiles" ? { status: 502, body: {} } : undefined,
    );
    await expect(w.say("/council Is it wise?")).rejects.toThrow("502");
    expect(w.repo.commentsOn(2).at(-1).body).toContain("`/council resume`");
    mend();
    await w.say("/council resume");
    expect(w.file("context.md")).toContain("Is it wise?");
    expect(w.state().synthesis).not.toBeNull();
  });

  test("two at once on one pull request keep their own branches, comments and answers", async () => {
    const w = await venue();
    const results = await Promise.all([w.say("/council First?"), w.say("/council Second?")]);
    const [first, second] = results.map(({ report }) => report.id);
    expect([first, second].sort()).toEqual(["2-1", "2-2"]);
    expect(w.file("context.md", first)).toContain("First?");
    expect(w.file("context.md", second)).toContain("Second?");

    await w.say("/council decide A");
    await w.say(`/council decide ${first} B`);
    expect(w.state(first).answers).toMatchObject([{ letter: "B" }]);
    expect(w.state(second).answers).toMatchObject([{ letter: "A" }]);
    expect(w.repo.commentsOn(2).filter(({ by }) => by !== "alice")).toHaveLength(2);
  });
});

describe("no synthesis lacks a named dissent", () => {
  const real = { advisor: ARCHITECT, argument: "It will not scale.", quote: "The file may grow." };
  test.each([
    ["left out", null, /dissent/],
    ["blank", { ...real, argument: "" }, /must not be blank/],
    ["given to someone who was not there", { ...real, advisor: "the-thinker" }, /did not speak/],
    ["made up", { ...real, quote: "Databases are better." }, /did not say/],
  ])("one that is %s is sent back, and then nothing is published", async (_, dissent, why) => {
    const w = await debate({ synthesis: { dissent } });
    expect(callsFor(w, "synthesis")[1].repair).toMatch(why);
    expect(w.state()).toMatchObject({ synthesis: null, halt: { kind: "failed" } });
    expect(w.comment()).not.toContain("Recommendation");
  });

  test("with full agreement it is the strongest objection that was raised", async () => {
    const w = await debate({ tensions: { tensions: [] } });
    await w.say("/council decide A");
    expect(w.file(`opening-${ARCHITECT}.md`)).toContain("**Reservation:** The file may grow.");
    expect(w.file("05_synthesis.md")).toMatch(
      /## Strongest dissent: architect-advisor[\s\S]*“The file may grow.”/,
    );
  });
});

describe("a deadlocked panel", () => {
  const deadlock = (scenes = {}) =>
    panel({ "review-1/testing": { objections: [objection("backend")] }, ...scenes });

  test("convenes a council that asks nothing, whose advice reaches the Architect and the master plan", async () => {
    const one = { tensions: [tension("Atomic or not", [PRAGMATIST], [ARCHITECT, SECURITY])] };
    const w = await world({ respond: deadlock({ "council-tensions": one }), config: "max_rounds: 1" });
    await w.label();
    expect(w.asked().filter((step) => /^council-[^:]*$/.test(step) && !step.includes("/"))).toEqual([
      ...["council-seat-1", "council-tensions-1", "council-positions", "council-synthesis"],
    ]);
    expect(callsFor(w, `council-opening/${ARCHITECT}`)[0].shared[1]).toMatch(
      /refined-backend-round1.md[\s\S]*A crash leaves half a file[\s\S]*never half written/,
    );
    expect(callsFor(w, "architecture-1")[0].shared[1]).toMatch(
      /council\/05_synthesis.md[\s\S]*Keep the file for now/,
    );
    expect(w.file("master-plan.md")).toMatch(
      /## Unresolved[\s\S]*A crash leaves half a file[\s\S]*never half written[\s\S]*Keep the file for now[\s\S]*A file will not scale/,
    );
    expect(w.status()).toContain("**A council advised:** Keep the file for now.");
    expect(w.pull().merged).toBe(false);
  });

  test("is told when the council reached no synthesis, and is still written up", async () => {
    const w = await world({ respond: deadlock({ "council-opening": REFUSAL }), config: "max_rounds: 1" });
    await w.label();
    expect(callsFor(w, "architecture-1")[0].task).toContain("reached no synthesis");
    expect(w.file("master-plan.md")).toContain("reached no synthesis");
    expect(w.lights()).toEqual(["failure", "success"]);
  });
});
