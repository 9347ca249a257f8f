import { expect, test } from "vitest";
import { CONFIG_PATHS, parseConfig } from "../../../src/config/config.ts";
import { estimate, type Workload } from "../../../src/hosts/estimate.ts";
import { choose } from "../../../src/hosts/models.ts";
import { planning } from "../../../src/protocols/planning/protocol.ts";
import { likelySize } from "../../../src/protocols/planning/size.ts";
import { remark, session } from "../../support/memory/session.ts";

const USUAL: Workload = {
  size: "feature",
  requestTokens: 500,
  preambleTokens: 8_000,
  relevantTokens: 50_000,
  depth: "quick",
  seats: 2,
};

const estimated = (work: Partial<Workload>, config = "") =>
  estimate({ ...USUAL, ...work }, choose(parseConfig(CONFIG_PATHS[0], config)));

test.each([
  ["undici", "small", 5_957, 0.14],
  ["pylint", "small", 3_199, 0.17],
  ["hono", "feature", 4_364, 0.21],
  ["pytest", "large", 7_213, 0.32],
  ["vitest", "large", 7_932, 0.29],
] as const)(
  "the evaluation's run on %s lies between the low end and the likely cost",
  (_, size, preambleTokens, usd) => {
    const { quick } = estimated({ size, preambleTokens }).byDepth;
    expect(usd).toBeGreaterThanOrEqual(quick.lowUsd);
    expect(usd).toBeLessThanOrEqual(quick.usd);
  },
);

test.each<[Partial<Workload>, string?]>([
  [{ size: "large" }],
  [{ requestTokens: 20_000 }],
  [{ preambleTokens: 20_000 }],
  [{ depth: "full" }],
  [{}, "models: { auditor: claude-opus-5-6 }"],
])("%j %s costs more than the usual", (work, config) => {
  expect(estimated(work, config).usd).toBeGreaterThan(estimated({}).usd);
});

test("a tiny repository has little evidence to read, and more seats cost more only at full", () => {
  const { quick, full } = estimated({}).byDepth;
  expect(estimated({ relevantTokens: 300 }).usd).toBeLessThan(quick.usd);
  const seven = estimated({ seats: 7 }).byDepth;
  expect([seven.quick, seven.full.usd > full.usd]).toEqual([quick, true]);
});

test.each([
  ["Fix a typo", "", 50_000, "small"],
  ["Fix a typo in the monorepo", "", 0, "small"],
  ["Remove v3 from the monorepo", "", 0, "large"],
  ["Links vanish", "Steps to reproduce: restart.", 50_000, "small"],
  ["Let links expire", "Expected behaviour: a 410.", 3_000, "feature"],
  ["Let links expire", "", 50_000, "large"],
])("%j, with %j and %d tokens of leading files, looks %s", (title, text, tokens, size) => {
  expect(likelySize({ title, text }, tokens)).toBe(size);
});

test("a session ranks files by what people wrote, and not by our words around it", async () => {
  const body = "Like this:\n\n```text\nnotes\n```\n\nNo more.";
  const s = session(planning, { body: remark(body), comments: [remark("Keep them short.", "mallory")] });
  const { request } = planning.topic((await s.run()).session);
  expect(request).toBe(`Write notes\n\n${body}\n\nKeep them short.`);
});
