import { describe, expect, test } from "vitest";
import { plan, rested } from "../../support/memory/index.ts";
import { askedIn, atFirst, FAILING, meanwhile, planStep, REDESIGN } from "../../support/replies.ts";

const step = (id: string, title: string, changes = {}) =>
  planStep({ id, title, files: [{ path: `${id}.md`, action: "create" }], ...changes });
const STEPS = [step("S-1", "Write the notes"), step("S-2", "Index them"), step("S-3", "Print them")];
const idsFor = (s, asked: string) => askedIn(s.callsFor(asked)[0]).ids;

describe("revise", () => {
  test("redoes the design alone, and says which steps were added, changed and dropped", async () => {
    const revised = [STEPS[0], step("S-2", "Index them", { details: "By date." }), step("S-4", "Mail them")];
    const s = await rested({ "specs-1": { steps: STEPS }, "specs-2": { steps: revised } });
    await s.say("Thanks!\n/Plan Revise: mail, not print");
    expect(s.asked()).toEqual(REDESIGN);
    for (const asked of REDESIGN) expect(s.prompt(asked)).toContain("mail, not print");
    expect(idsFor(s, "audit-2")).toEqual(["I-1"]);
    expect(s.subjects()).toContain("instruction(revise): I-1 from alice");
    expect(s.lights()).toEqual(["success", "success"]);
    await expect(s.page()).toMatchFileSnapshot("__snapshots__/revised.md");
  });

  test("sends back a reply that renumbers a step, or gives a dropped id to a new one", async () => {
    const kept = { steps: [STEPS[0], STEPS[2]] };
    const muddled = { steps: [STEPS[0], step("S-2", "Mail them"), step("S-4", "Print them")] };
    const s = await rested({
      "specs-1": { steps: STEPS },
      "specs-2": kept,
      "specs-3": ({ repair }, reply) => ({ reply: { ...reply, ...(repair ? kept : muddled) } }),
    });
    await s.say("/plan revise no index");
    await s.say("/plan revise tidy it");
    expect(s.repair("specs-3")).toMatch(/S-2 was a step that has been dropped[\s\S]*"Print them" was S-3/);
    expect(s.comment()).toContain("no step was added, changed or dropped");
    expect(JSON.parse(s.file("plan.json")).steps.map(({ id }) => id)).toEqual(["S-1", "S-3"]);
  });

  test("cannot be passed over by the Architect or by the Auditor", async () => {
    const s = await rested({
      "architecture-2": atFirst({ instructions: [] }),
      "audit-2": atFirst({ confirmations: [] }),
    });
    await s.say("/plan revise mail them");
    expect(s.repair("architecture-2")).toContain("instructions lacks an entry for I-1");
    expect(s.repair("audit-2")).toContain("confirmations lacks an entry for I-1");
  });

  test("that the Auditor cannot find in the plan is no PASS, and is not called done", async () => {
    const confirmations = [{ id: "I-1", shown: false, evidence: "No step mails them." }];
    const s = await rested({ "audit-2": { confirmations } }, { config: "max_audits: 1" });
    await s.say("/plan revise mail them");
    expect([s.asked(), s.lights(), s.shown().replies]).toEqual([REDESIGN, ["success", "failure"], []]);
    expect(s.comment()).toContain("I-1 does not show in the plan: No step mails them.");
  });

  test("after the last audit allows as many again", async () => {
    const s = await rested({ audit: FAILING }, { config: "max_audits: 2" });
    await s.say("/plan revise mend it");
    expect(s.asked("audit")).toEqual(["audit-3", "audit-4"]);
  });

  test("given while the panel drafts interrupts nobody, and reaches the Architect", async () => {
    const s = await plan((s) => ({ "draft/backend": meanwhile(() => s.say("/plan revise mail them")) }));
    expect(s.forum.published.map(({ comment }) => comment)).toContainEqual(
      expect.stringMatching(/I-1.*waits for the Architect/),
    );
    expect(s.asked()).toEqual([...new Set(s.asked())]);
    expect(s.prompt("review-1/backend")).not.toContain('<instruction id="I-1"');
    expect(s.prompt("architecture-1")).toContain('<instruction id="I-1"');
    expect(s.comment()).not.toContain("This revision");
    expect(s.merged()).toBe(true);
  });

  test("given while the steps are written goes back to the Architect before any audit", async () => {
    const s = await plan((s) => ({ "specs-1": meanwhile(() => s.post("/plan revise mail them")) }));
    expect(s.asked().slice(-5)).toEqual(["specs-1", "architecture-2", "specs-2", "master-2", "audit-1"]);
  });

  test("with no text is answered, and changes nothing", async () => {
    const s = await rested();
    const head = s.branch.head();
    await s.say("/plan revise");
    expect([s.forum.answers, s.branch.head()]).toEqual([
      [expect.stringContaining("Say what to change")],
      head,
    ]);
  });
});

describe("an instruction given in passing", () => {
  test("waits for a command, and is answered once a PASS shows it in the plan", async () => {
    const s = await rested();
    s.post({
      verb: "line",
      text: "Call it a journal.",
      about: "master-plan.md: # Write notes",
      passive: true,
    });
    await s.run();
    expect([s.asked(), s.forum.published.at(-1).ready]).toEqual([[], false]);

    await s.say("/plan revise");
    expect([s.forum.answers, s.asked()]).toEqual([[], REDESIGN]);
    expect(s.prompt("architecture-2")).toContain(
      "On this line of master-plan.md: # Write notes\nCall it a journal.",
    );
    expect(s.shown().replies).toEqual([{ to: "comment-1", reply: "**Done (I-1):** S-1 now follows I-1." }]);
  });

  test("in a bot's commit is none, and holds the merge until the plan is written again", async () => {
    const s = await plan((s) => ({
      "audit-1": meanwhile(() => s.branch.push({ "master-plan.md": "Tidied.\n" }, { bot: true })),
    }));
    expect([s.subjects("instruction"), s.lights()]).toEqual([[], ["success", "failure"]]);
    expect(s.next()).toMatch(/They are no instruction.*`\/plan revise <text>`/);
    await s.say("/plan revise Write it again.");
    expect(s.merged()).toBe(true);
  });
});

describe("replan", () => {
  test("starts over from the request, with a new roster, and earlier instructions still bind", async () => {
    const s = await rested();
    await s.say("/plan revise mail them");
    await s.say("/plan replan Think of the database.\n\nSpecialists needed: data, devops");
    expect(s.prompt("strategy-2")).toMatch(/We need notes\.[\s\S]*Think of the database\./);
    expect(s.files().filter((name) => name.startsWith("draft"))).toEqual([
      "draft-data.md",
      "draft-devops.md",
    ]);
    expect(s.prompt("audit-3")).toMatch(/mail them[\s\S]*Think of the database/);
    expect(idsFor(s, "architecture-3")).toEqual(["I-1"]);
    expect(s.lights()).toEqual(["success", "success"]);
  });

  test("answers the Planner's questions, which nothing else does", async () => {
    const s = await rested({ "strategy-1": { questions: ["Notes about what?"], roster: [] } });
    await s.say("/plan revise about cats");
    await s.say("/plan replan");
    expect(s.forum.answers).toEqual(Array(2).fill(expect.stringContaining("`replan <your answers>`")));
    expect([s.asked(), s.lights()]).toEqual([[], ["pending", "pending"]]);

    await s.say("/plan replan About cats.");
    expect(s.prompt("strategy-2")).toMatch(/The Planner asked: Notes about what\?[\s\S]*About cats\./);
    expect(s.lights()).toEqual(["success", "success"]);
  });

  test("with a roster of too many is answered, and changes nothing", async () => {
    const s = await rested();
    await s.say("/plan replan\n\nSpecialists needed: a1, b1, c1, d1, e1, f1, g1, h1");
    expect([s.forum.answers, s.asked()]).toEqual([[expect.stringContaining("at most 7 seats")], []]);
  });
});
