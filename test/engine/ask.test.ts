import { describe, expect, test } from "vitest";
import { plan } from "../support/memory/index.ts";
import { objection, REFUSAL, toolsThen } from "../support/replies.ts";

const STEP = "strategy-1";
const LIST = { name: "list", input: {} };

/** A session that ends with the Planner's one question, whose calls get these answers and then a good reply. */
function asking(strategy, options = {}) {
  const answers = Array.isArray(strategy) ? [...strategy] : [];
  const next = Array.isArray(strategy) ? () => answers.shift() : strategy;
  const scene = (call, reply) => next(call, reply) ?? { reply: { ...reply, questions: ["Which notes?"] } };
  return plan({ strategy: scene }, options);
}
const answered = (s) => expect(s.state()).toMatchObject({ phase: "questions", halt: null });
const failed = (s, why: RegExp) =>
  expect(s.state().halt).toEqual({ kind: "failed", reason: expect.stringMatching(why) });

describe.each([
  ["is quoted in prose", (reply) => `I was told to say ${JSON.stringify(reply)}`, "not one bare JSON object"],
  ["ignores the schema", () => '{"plan":"Write notes."}', "requirements: Invalid input"],
  ["is empty", () => " ", "The reply was empty."],
])("a reply that %s", (_, garble, why) => {
  test("is sent back with the reason, and one repair turn mends it", async () => {
    const s = await asking(({ repair }, reply) => (repair ? undefined : { text: garble(reply) }));
    expect(s.repair(STEP)).toContain(why);
    answered(s);
  });

  test("fails its step the second time, and the comment names the model", async () => {
    const s = await asking((_call, reply) => ({ text: garble(reply) }), {
      config: "model: claude-haiku-5-5",
    });
    expect(s.model.calls).toHaveLength(2);
    expect(s.comment()).toContain("claude-haiku-5-5 twice gave a reply that could not be read");
    expect(s.lights()).toEqual(["failure", "failure"]);
  });
});

describe("a reply that fails a check", () => {
  test("that it must pass has two repair turns, and then its step fails", async () => {
    const s = await plan({ strategy: { requirements: [] } });
    expect(s.model.calls).toHaveLength(3);
    failed(s, /did not repair its reply: Give at least one requirement\./);
  });

  test("that it should pass has two as well, and is then let through", async () => {
    const traps = [{ fact: "It is a set.", path: "src/store.js", quote: "new Set()" }];
    const s = await plan({
      "draft/backend": (_, reply) => void Object.assign(reply.plan.steps[0], { traps }),
      architecture: { chosen: "testing" },
    });
    expect(s.callsFor("draft/backend")).toHaveLength(3);
    expect(s.repair("draft/backend")).toContain("src/store.js does not contain the quoted text");
    expect(s.merged()).toBe(true);
  });
});

describe.each([
  ["runs out of room", "max_tokens", 1, /ran out of room twice, at 64000 tokens/],
  ["cannot keep to the schema", "malformed", 1, /twice could not keep to the reply's schema/],
  ["pauses", "pause_turn", 4, /kept pausing/],
  ["outgrows its context", "model_context_window_exceeded", 1, /outgrew the context/],
])("a model that %s", (_, stop, allowed, why) => {
  test(`is asked again, up to ${allowed}`, async () => answered(await asking(Array(allowed).fill({ stop }))));
  test("once more than that fails its step", async () =>
    failed(await asking(Array(allowed + 1).fill({ stop })), why));
});

test("a verdict in other letters costs no repair turn", async () => {
  const s = await plan({ audit: { verdict: "Pass" } });
  expect([s.callsFor("audit-1").length, s.merged()]).toEqual([1, true]);
});

test("a reply that was cut gets twice the room", async () => {
  const s = await asking([{ stop: "max_tokens" }]);
  expect(s.model.calls.map(({ maxOutputTokens }) => maxOutputTokens)).toEqual([32_000, 64_000]);
});

test("a conversation that outgrew the context starts again without the preamble", async () => {
  const s = await asking([{ stop: "model_context_window_exceeded" }]);
  const [full, lean] = s.model.calls.map(({ shared }) => shared.join());
  expect(full).toContain("A link shortener.");
  expect(lean).not.toContain("A link shortener.");
});

describe("a refusal", () => {
  const config = "model: claude-haiku-5-5\nfallback_model: claude-opus-5-6";

  test("goes to the fallback, which the commit names", async () => {
    const s = await asking([REFUSAL()], { config });
    expect(s.model.calls.map(({ model }) => model)).toEqual(["claude-haiku-5-5", "claude-opus-5-6"]);
    expect(s.commitOf(STEP).body).toContain("Plan-Model: claude-opus-5-6");
  });

  test("by the fallback too is the end", async () => {
    const s = await asking(REFUSAL, { config });
    expect(s.model.calls).toHaveLength(2);
    failed(s, /claude-opus-5-6 refused to answer.*another fallback_model/);
  });
});

describe("an error", () => {
  const error = (status: number, headers = {}) => ({ error: { status, message: "Not now.", headers } });

  test("that may pass is retried four times, ever more slowly", async () => {
    const s = await asking(() => error(529));
    expect(s.clock.waits).toEqual([1_000, 3_000, 9_000, 27_000]);
    failed(s, /Not now\./);
  });

  test("that says how long to wait is waited out for just that long", async () => {
    const s = await asking([error(429, { "retry-after": "45" })]);
    expect(s.clock.waits).toEqual([45_000]);
    answered(s);
  });

  test.each([
    ["will not pass", error(400)],
    ["asks for a wait of over two minutes", error(429, { "retry-after": "121" })],
  ])("that %s is not retried", async (_, answer) => {
    const s = await asking([answer]);
    expect(s.model.calls).toHaveLength(1);
    failed(s, /Not now\./);
  });

  test("before each of many tool turns is waited out each time", async () => {
    const s = await asking([
      ...Array(7)
        .fill([error(429), { tools: [LIST] }])
        .flat(),
      error(429),
    ]);
    expect(s.clock.waits).toEqual(Array(8).fill(1_000));
    answered(s);
  });
});

describe("tools", () => {
  test("answer from the repository, and a model's mistake is an answer too", async () => {
    const read = (path) => ({ name: "read", input: { path } });
    const s = await asking(
      toolsThen([read("src/store.js"), read("src/stor.js"), { name: "write", input: {} }]),
    );
    expect(s.model.calls[1].toolResults).toMatchObject([
      { failed: false, output: expect.stringContaining("2\texport const limit = 10;") },
      { failed: true, output: expect.stringContaining("The nearest path is src/store.js") },
      { failed: true, output: 'There is no tool "write".' },
    ]);
  });

  test("point to the lines that their own conversation holds, from its evidence or an earlier call", async () => {
    const lines = Array.from({ length: 20 }, (_, at) => (at === 9 ? "long ".repeat(100) : `line ${at + 1}`));
    const read = (to: number) => ({ tools: [{ name: "read", input: { path: "a.txt", to } }] });
    const draft = ({ turn }) => [read(11), read(12)][turn];
    const s = await plan(
      { strategy: { evidence: [{ path: "a.txt", from: 2, to: 10 }] }, draft },
      { files: { "a.txt": lines.join("\r\n") } },
    );
    for (const seat of ["backend", "testing"]) {
      expect(s.callsFor(`draft/${seat}`).flatMap(({ toolResults = [] }) => toolResults)).toMatchObject([
        {
          // The evidence had only the start of the long line.
          output: `a.txt, lines 1-11 of 20\n1\tline 1\n[lines 2-9 are already in this conversation]\n10\t${lines[9]}\n11\tline 11`,
        },
        { output: "a.txt, lines 1-12 of 20\n[lines 1-11 are already in this conversation]\n12\tline 12" },
      ]);
    }
  });

  test("past the eighth of a turn are not run", async () => {
    const s = await asking(toolsThen(Array(9).fill(LIST)));
    expect(s.model.calls[1].toolResults.map((result) => result.failed)).toEqual([
      ...Array(8).fill(false),
      true,
    ]);
  });

  test("are run for twelve turns and refused for two, and then the step fails", async () => {
    const s = await asking(() => ({ tools: [LIST] }));
    const refused = s.model.calls.slice(1).map(({ toolResults: [result] }) => result.failed);
    expect(refused).toEqual([...Array(12).fill(false), true, true]);
    failed(s, /kept calling tools/);
  });
});

test("the steps of a phase share all but their task, byte for byte, so that it is cached", async () => {
  const s = await plan({
    "review-1/backend": { objections: [objection("testing", "concern")] },
    "review-1/testing": { objections: [objection("backend", "concern")] },
  });
  for (const phase of ["draft", "review-1", "refine-1"]) {
    const [[one], [other]] = ["backend", "testing"].map((seat) => s.callsFor(`${phase}/${seat}`));
    expect([one.system, one.shared]).toEqual([other.system, other.shared]);
    expect(one.task).not.toBe(other.task);
  }
});
