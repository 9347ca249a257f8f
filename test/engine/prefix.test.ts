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

test("a full session keeps its evidence for an hour, so that a late audit still reads it", async () => {
  const requests = requestsOf(await at("full").plan(EVERY_PHASE), 3);
  const of = (step: string) => requests.find((request) => request.step === step);
  expect(requests.filter(({ hourWrite }) => hourWrite > 0).map(({ step }) => step)).toEqual(["security-1"]);
  expect(of("audit-1").read).toBe(of("security-1").read + of("security-1").hourWrite);
});

test.each([
  ["quick", "", false],
  ["full", "models: { auditor: claude-opus-5-6 }", false],
  ["quick", "effort: max", true],
])("at depth %s with %j, paying for an hour is %s", async (depth, config, pays) => {
  const requests = requestsOf(await at(depth).plan(EVERY_PHASE, { config }));
  expect(requests.some(({ hourWrite }) => hourWrite > 0)).toBe(pays);
});
