import { expect, test } from "vitest";
import { DEMO_REQUEST, playing } from "../support/replies.ts";
import { world } from "../support/world.ts";
import { picture } from "./picture.ts";

// A script costs nothing, as in the demo.
const CONFIG = "prices: { claude-sonnet-5-6: { input: 0, output: 0 } }";

/** Seats work side by side, and commit in any order. This sorts each phase's commits by seat. */
function steady(subjects: string[]): string[] {
  const phases = subjects.join("\n").match(/^(\w+).*(\n\1\(.*)*/gm);
  return phases.flatMap((phase) => phase.split("\n").sort());
}

// To draw it again: npm test -- test/docs --update
test("the README's picture shows what the demo's session leaves on a pull request", async () => {
  const [title, body] = DEMO_REQUEST.split("\n\n");
  const w = await world({ respond: playing(), issue: { title, body }, config: CONFIG });
  await w.label();

  const pull = w.pull();
  const { path, comments } = pull.threads.find(({ comments }) => comments[0].body.includes("**O-4,"));
  const svg = picture({
    title: pull.title,
    commits: steady(w.subjects()),
    thread: { path, comments: comments.map(({ body }) => body) },
    status: w.status(),
    statuses: w.repo.statusesOf(pull.headSha),
  });
  await expect(svg).toMatchFileSnapshot("../../docs/session.svg");
});
