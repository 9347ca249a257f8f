import { expect, test } from "vitest";
import { offersOf } from "../../src/plan/offers.ts";
import { statusOf } from "../../src/plan/progress.ts";
import { step } from "../support/drafts.ts";

function offered(links: object[], { done = [], stale = [], begun = [], named = [] } = {}) {
  const plan = { steps: links.map((link, at) => step(`S-${at + 1}`, "A step", link)) };
  const problems = stale.map((id) => ({ step: id, path: "a.js", kind: "gone" }));
  const statuses = statusOf(plan, { done, problems }, (id) => ({ pulls: begun.includes(id) ? [7] : [] }));
  const { offers, held } = offersOf(plan, statuses, named);
  return [
    ...offers.map(({ steps }) => steps.map(({ id }) => id).join("+")),
    ...held.map(({ step, why, blockedBy }) => [step, why, ...blockedBy].join(" ")),
  ];
}

const after = (...dependsOn: string[]) => ({ dependsOn });

test("only a step that is ready is offered, and each other has its reason", () => {
  const links = [{}, after("S-1"), after("S-2"), {}, {}];
  const standing = { done: ["S-1"], stale: ["S-4"], begun: ["S-5"] };
  expect(offered(links, standing)).toEqual([
    "S-2",
    "S-1 done",
    "S-3 blocked S-2",
    "S-4 stale",
    "S-5 in_progress",
  ]);
  expect(offered(links, { ...standing, named: ["S-3"] })).toEqual(["S-3 blocked S-2"]);
});

test("steps that ship together are one offer, with any that lie between them", () => {
  const links = [{}, after("S-1"), { ...after("S-2"), shipsWith: ["S-1"] }, after("S-3")];
  expect(offered(links)).toEqual(["S-1+S-2+S-3", "S-4 blocked S-3"]);
  expect(offered(links, { named: ["S-3"] })).toEqual(["S-1+S-2+S-3"]);
  expect(offered(links, { done: ["S-1"], named: ["S-2"] })).toEqual(["S-2"]);
});

test("what holds one of them holds them all", () => {
  const links = [{}, {}, { ...after("S-1"), shipsWith: ["S-2"] }];
  expect(offered(links, { named: ["S-2"] })).toEqual(["S-2 blocked S-1"]);
  expect(offered(links, { named: ["S-2"], done: ["S-1"], stale: ["S-3"] })).toEqual(["S-2 stale"]);
  expect(offered(links, { named: ["S-2"], done: ["S-1"], begun: ["S-3"] })).toEqual(["S-2 in_progress"]);
});
