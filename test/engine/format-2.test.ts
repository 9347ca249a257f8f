import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { council } from "../../src/protocols/council/protocol.ts";
import { planning } from "../../src/protocols/planning/protocol.ts";
import { session } from "../support/memory/session.ts";

function restored(name: string, protocol = planning) {
  const folder = new URL(`../fixtures/format-2/${name}/`, import.meta.url);
  const files = readdirSync(folder).map((file) => [file, readFileSync(new URL(file, folder), "utf8")]);
  const s = session(protocol);
  s.branch.push(Object.fromEntries(files), { bot: true });
  s.clock.skip(3_600_000);
  return s;
}

test("a finished session is told whole, and merges once its choice is accepted", async () => {
  const s = restored("finished");
  expect((await s.run()).report).toMatchObject({
    depth: "quick",
    verdict: "PASS",
    hold: { kind: "choices", ids: ["Q-1"] },
    dissent: [{ id: "O-1" }],
    instructions: [{ text: "Date the notes." }],
  });
  s.forum.commands.push({
    id: "later",
    by: "alice",
    at: s.clock.now().toISOString(),
    verb: "accept",
    text: "",
  });
  await s.run();
  expect([s.merged(), s.asked()]).toEqual([true, []]);
});

test("a half-finished session goes on from its next step, with its drafts and its ledger", async () => {
  const s = restored("half-finished");
  s.play({ "review-2/testing": { positions: [{ id: "O-2", move: "withdrawn", text: "It is atomic." }] } });
  const { report } = await s.run();
  expect(s.asked()[0]).toBe("refine-1/testing");
  expect(report).toMatchObject({
    verdict: "PASS",
    ledger: [{ standing: "declined" }, { standing: "withdrawn" }],
  });
  expect(s.file("master-plan.md")).toContain("The limit is ten. (`src/store.js:2`)");
});

test("a council that waits for its decision takes one", async () => {
  const s = restored("council", council);
  await s.say("/council decide A");
  expect(s.subjects()).toEqual(["decide: alice answers A"]);
});
