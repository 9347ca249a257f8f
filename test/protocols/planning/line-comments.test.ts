import { expect, test } from "vitest";
import { rested } from "../../support/memory/index.ts";
import { REDESIGN, REFUSAL } from "../../support/replies.ts";

const read = (id: string, kind: string, answer = "", citations = []) => ({ id, kind, answer, citations });

async function commented(texts: string[], remarks) {
  const s = await rested();
  for (const text of texts)
    s.post({ verb: "line", text, about: "master-plan.md: Add notes.", passive: true });
  s.play({ remarks });
  s.forum.facts.merge = "auto";
  await s.say("/plan resume");
  return s;
}

test("praise and a question cost one conversation, and the plan merges as it was audited", async () => {
  const citations = [{ path: "src/store.js", quote: "limit = 10" }];
  const s = await commented(["Nice.", "How many?"], {
    comments: [read("L-1", "praise"), read("L-2", "question", "Ten.", citations)],
  });
  expect([s.asked(), s.merged(), s.state().instructions]).toEqual([["remarks-1"], true, []]);
  expect(s.shown().replies).toEqual([{ to: "comment-2", reply: "Ten.\n\n- `src/store.js:2`: `limit = 10`" }]);
});

test("only the request among them becomes an instruction", async () => {
  const s = await commented(["Nice.", "Mail them."], {
    comments: [read("L-1", "praise"), read("L-2", "request")],
  });
  expect(s.asked()).toEqual(["remarks-1", ...REDESIGN]);
  expect(s.state().instructions).toMatchObject([{ id: "I-1", source: "line", text: "Mail them." }]);
  expect(s.shown().replies).toMatchObject([{ to: "comment-2" }]);
});

test.each([
  ["a refusal", REFUSAL],
  ["a reply that leaves one out", { comments: [] }],
  ["a question with no answer", { comments: [read("L-1", "question")] }],
])("after %s the comment is still unread, and nothing merges", async (_, remarks) => {
  const s = await commented(["Why?"], remarks);
  expect([s.merged(), s.lights(), s.state().lineComments[0].kind]).toEqual([
    false,
    ["failure", "failure"],
    null,
  ]);
});
