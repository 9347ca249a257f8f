import { describe, expect, test } from "vitest";
import { drafting, NETWORK, replacing, step, stepping } from "../../support/drafts.ts";
import { at, DEPTHS } from "../../support/memory/depths.ts";
import { askedIn, atFirst, FAILING, meanwhile, REDESIGN } from "../../support/replies.ts";

const [INDEX, PRINT] = [step("S-2", "Index them", { covers: [] }), step("S-3", "Print them", { covers: [] })];
const draft = (call, reply) => drafting({ steps: [...reply.plan.steps, INDEX, PRINT] })(call, reply);
const mailing = (id: string) => ({ op: "step", after: "S-1", step: step(id, "Mail them", { covers: [] }) });
const idsFor = (s, asked: string) => askedIn(s.callsFor(asked)[0]).ids;

describe.each(DEPTHS)("at depth %s", (depth) => {
  const { plan, rested } = at(depth);

  describe("revise", () => {
    test("takes two conversations, and says which steps were added, changed and dropped", async () => {
      const edits = [
        replacing("Describe the change.", "By date.", "S-2"),
        { op: "remove", in: "S-3" },
        mailing("S-4"),
      ];
      const s = await rested({ draft, "architecture-2": { edits } });
      await s.say("Thanks!\n/Plan Revise: mail, not print");
      expect(s.asked()).toEqual(REDESIGN);
      for (const asked of REDESIGN) expect(s.prompt(asked)).toContain("mail, not print");
      expect(idsFor(s, "audit-2")).toEqual(["I-1"]);
      expect(s.subjects()).toContain("instruction(revise): I-1 from alice");
      expect(s.lights()).toEqual(["success", "success"]);
      await expect(s.page()).toMatchFileSnapshot(`__snapshots__/revised-${depth}.md`);
    });

    test("sends back a reply that gives a new step the id of a dropped one, or of one that it drops", async () => {
      const s = await rested({
        draft,
        "architecture-2": { edits: [{ op: "remove", in: "S-2" }] },
        "architecture-3": ({ turn }, reply) => ({
          reply: {
            ...reply,
            edits: turn > 0 ? [] : [mailing("S-2"), { op: "remove", in: "S-3" }, mailing("S-3")],
          },
        }),
      });
      await s.say("/plan revise no index");
      await s.say("/plan revise tidy it");
      expect(s.repair("architecture-3")).toMatch(
        /S-2 has been used\. Number new steps from S-4[\s\S]*S-3 has been used/,
      );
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
      expect(s.prompt("draft/backend")).not.toContain('<instruction id="I-1"');
      expect(s.prompt("review-1/testing")).toContain('<instruction id="I-1"');
      expect(s.prompt("architecture-1")).toContain('<instruction id="I-1"');
      expect(s.comment()).not.toContain("This revision");
      expect(s.merged()).toBe(true);
    });

    test("given while the plan is audited is followed and audited before any merge", async () => {
      const s = await plan((s) => ({ "audit-1": meanwhile(() => s.post("/plan revise mail them")) }));
      expect([s.asked().slice(-3), s.merged()]).toEqual([["audit-1", ...REDESIGN], true]);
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
      expect([s.forum.answers, s.asked()]).toEqual([[], ["remarks-1", ...REDESIGN]]);
      expect(s.prompt("architecture-2")).toContain(
        "On this line of master-plan.md: # Write notes\nCall it a journal.",
      );
      expect(s.shown().replies).toEqual([{ to: "comment-1", reply: "**Done (I-1):** S-1 now follows I-1." }]);
    });

    test("in a bot's commit is none, and holds the merge until the plan is written again", async () => {
      const s = await plan((s) => ({
        "audit-1": meanwhile(() => s.branch.push({ "03_architecture.md": "Tidied.\n" }, { bot: true })),
      }));
      expect([s.subjects("instruction"), s.lights()]).toEqual([[], ["success", "failure"]]);
      expect(s.next()).toMatch(/They are no instruction.*`\/plan revise <text>`/);
      await s.say("/plan revise Write it again.");
      expect(s.merged()).toBe(true);
    });

    test("in a bot's commit to the master plan is none, and the audit writes over it", async () => {
      const s = await plan((s) => ({
        "audit-1": meanwhile(() => s.branch.push({ "master-plan.md": "Tidied.\n" }, { bot: true })),
      }));
      expect([s.subjects("instruction"), s.merged()]).toEqual([[], true]);
      expect(s.file("master-plan.md")).toBe(s.commitOf("master-1").files.get("master-plan.md"));
    });

    test("in a maintainer's commit is kept, though the audit writes over that file", async () => {
      const s = await plan((s) => ({
        "audit-1": meanwhile(() => s.branch.push({ "master-plan.md": "Mail them.\n" })),
      }));
      expect(s.asked().slice(-3)).toEqual(["audit-1", ...REDESIGN]);
      for (const asked of REDESIGN) expect(s.prompt(asked)).toContain("+Mail them.");
    });
  });

  describe("replan", () => {
    test("starts over from the request, with a new roster, and earlier instructions still bind", async () => {
      const s = await rested();
      await s.say("/plan revise mail them");
      await s.say("/plan replan Think of the database.\n\nSpecialists needed: data, devops");
      expect(s.prompt("strategy-2")).toMatch(/We need notes\.[\s\S]*Think of the database\./);
      expect(s.files().filter((name) => name.startsWith("draft"))).toEqual(
        depth === "quick" ? ["draft-data.md"] : ["draft-data.md", "draft-devops.md"],
      );
      expect(s.prompt("audit-3")).toMatch(/Think of the database[\s\S]*mail them/);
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
});

test.each(["architecture-1", "specs-1"])(
  "a revise given during %s goes back to the Architect before any audit",
  async (during) => {
    const s = await at("full").plan((s) => ({
      draft: stepping({ permissions: NETWORK }),
      [during]: meanwhile(() => s.post("/plan revise mail them")),
    }));
    expect(s.asked().slice(-4)).toEqual([during, "architecture-2", "specs-2", "audit-1"]);
  },
);
