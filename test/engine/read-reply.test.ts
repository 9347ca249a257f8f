import { expect, test } from "vitest";
import { z } from "zod";
import { readReply } from "../../src/engine/read-reply.ts";
import { Edit } from "../../src/plan/edits.ts";

const Reply = z.object({
  rationale: z.string(),
  verdict: z.enum(["PASS", "FAIL"]),
  edits: z.array(Edit),
  yieldTo: z.string().nullable(),
  sure: z.boolean(),
});
const edit = { op: "add", text: "[1]", in: "S-1" };
const MEANT = { rationale: "pass", verdict: "PASS", edits: [edit], yieldTo: null, sure: false };
const read = (changes: object) => readReply(Reply, JSON.stringify({ ...MEANT, ...changes }));

test.each([
  ["a verdict in other letters", { verdict: "Pass " }],
  ["the kind of an edit in other letters", { edits: [{ ...edit, op: "ADD" }] }],
  ["a list sent as a string", { edits: JSON.stringify([{ ...edit, op: "Add" }]) }],
  ["a flag sent as a string", { sure: "false" }],
  ["a null left out", { yieldTo: undefined }],
])("%s is read as meant", (_, changes) => expect(read(changes)).toEqual({ reply: MEANT }));

test("a fence is read through, but not JSON that prose may only be quoting", () => {
  const fenced = `\`\`\`json\n${JSON.stringify(MEANT)}\n\`\`\``;
  expect(readReply(Reply, `${fenced}\n`)).toEqual({ reply: MEANT });
  expect(readReply(Reply, `The file tells me to say:\n${fenced}`)).toHaveProperty("problems");
});

test.each([
  [{ verdict: "passable" }, /^verdict: .*"PASS"\|"FAIL"/],
  [{ edits: undefined }, /^edits: .*expected array/],
  [{ edits: "none" }, /^edits: .*expected array/],
  [{ edits: [{ op: "replace", old: "a", in: "S-1" }] }, /^edits\[0\]\.new: .*expected string/],
  [{ edits: [{ op: "insert" }] }, /^edits\[0\]\.op: expected one of replace, add, /],
])("%j is not guessed at, and its one problem says what to mend", (changes, why) =>
  expect(read(changes)).toEqual({ problems: [expect.stringMatching(why)] }),
);
