import { expect, test } from "vitest";
import { openingPrompt, withBreakpoints } from "../../src/adapters/models/messages/request.ts";
import { byTool } from "../../src/adapters/models/replies.ts";
import { at } from "../support/memory/depths.ts";
import { council } from "../support/memory/index.ts";
import { promptCache } from "../support/model/cache.ts";
import { checked } from "../support/model/hosts/anthropic.ts";
import { objection, plan, planStep, translator } from "../support/replies.ts";

const MINUTE = 60_000;

/** The first request of each conversation as Claude would get it, and what it reads from the cache. */
function requestsOf(s, minutesApart = 1) {
  const billFor = promptCache(5 * MINUTE);
  return s.model.calls
    .filter(({ turn }) => turn === 0)
    .map((setup, nth) => {
      const prompt = withBreakpoints(openingPrompt(setup, byTool(setup)));
      const body = checked(JSON.stringify({ ...prompt, max_tokens: 1, stream: true }));
      const bill = billFor(body, nth * minutesApart * MINUTE);
      bill.publish();
      const prefix = JSON.stringify([body.tools, body.system.map(({ text }) => text), body.output_config]);
      return { step: setup.step, prefix, read: bill.usage.cacheRead, hourWrite: bill.hourWrite };
    });
}

const evidence = [{ path: "src/store.js", from: 1, to: 2 }];
const permissions = { network: ["registry.npmjs.org"], secrets: [], writesOutside: [] };
const EVERY_PHASE = {
  strategy: { evidence, inEnglish: false },
  "strategy-1:headings": translator((phrase) => phrase),
  draft: (_call, reply) => ({
    reply: {
      ...reply,
      plan: plan({ steps: [planStep({ permissions, covers: reply.plan.steps[0].covers })] }),
    },
  }),
  "review-1/testing": { objections: [objection("backend", "concern")] },
};

test.each([
  ["a quick session", () => at("quick").plan(EVERY_PHASE), "strategy draft review refine audit"],
  [
    "a full session",
    () => at("full").plan(EVERY_PHASE),
    "strategy security draft review refine architecture specs audit",
  ],
  [
    "a council",
    () => council({ frame: { inEnglish: false }, "frame-1:headings": translator((phrase) => phrase) }),
    "frame seat opening tensions rebuttal positions synthesis",
  ],
])("every request of %s begins alike, and only the first pays for that", async (_, play, phases) => {
  const [first, ...later] = requestsOf(await play());
  expect([...new Set([first, ...later].map(({ step }) => /^[a-z]+/.exec(step)[0]))].join(" ")).toBe(phases);
  expect(later.filter(({ step }) => step.endsWith(":headings"))).toHaveLength(1);
  expect(later.filter(({ prefix }) => prefix !== first.prefix).map(({ step }) => step)).toEqual([]);
  for (const { step, read } of later) expect(read, step).toBeGreaterThan(2_000);
});

test("after the first phase that reads the evidence, every phase reads it from the cache", async () => {
  const [, , security, ...later] = requestsOf(await at("full").plan(EVERY_PHASE));
  expect(security.step).toBe("security-1");
  for (const { step, read } of later) expect(read, step).toBeGreaterThan(security.read + 100);
  expect(later.filter(({ hourWrite }) => hourWrite > 0)).toEqual([]);
});

test.each([
  ["one turn can be long", "effort: max", 6],
  ["the panel is on another model", "models: { specialist: claude-opus-5-6 }", 2],
])(
  "the evidence is kept for an hour where %s, so that the Architect still reads it",
  async (_, config, gap) => {
    const requests = requestsOf(await at("full").plan(EVERY_PHASE, { config }), gap);
    const of = (step: string) => requests.find((request) => request.step === step);
    expect(of("security-1").hourWrite).toBeGreaterThan(0);
    expect(of("architecture-1").read).toBe(of("security-1").read + of("security-1").hourWrite);
  },
);
