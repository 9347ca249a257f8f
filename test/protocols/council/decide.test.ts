import { describe, expect, test } from "vitest";
import { templates } from "../../../src/hosts/templates.ts";
import { council as protocol } from "../../../src/protocols/council/protocol.ts";
import { council } from "../../support/memory/index.ts";

test("the two closing questions are answered in turn, with no model call, and then there is no other", async () => {
  const s = await council();
  const asked = s.asked();
  expect((await s.say("/council decide B")).report.letters).toEqual(["D", "E"]);
  expect((await s.say("/council decide E")).report.situation.kind).toBe("decided");
  expect(s.file("06_decision.md")).toMatch(/Move to a database\.[\s\S]*The file passes 10 MB\./);
  await s.say("/council decide A");
  expect([s.forum.answers, s.asked()]).toEqual([[expect.stringContaining("has no open question")], asked]);
});

test.each([
  ["(b)", "B"],
  ["B because it will grow", "B"],
  ["A queue would do", null],
])("the answer %j is kept word for word, and picks %s", async (answer, letter) => {
  const s = await council();
  await s.say(`/council decide ${answer}`);
  expect(s.state().answers).toMatchObject([{ answer, letter, by: "alice" }]);
});

test.each([
  ["a letter that was not offered", {}, "F", "one of A, B, or with your own words"],
  ["nothing", {}, "", "one of A, B"],
  ["words, where only a letter will do", { tensions: { tensions: [] } }, "Go on then", "one of A, B, after"],
])("%s is no answer", async (_, scenes, answer, help) => {
  const s = await council(scenes);
  await s.say(`/council decide ${answer}`);
  expect([s.state().answers, s.forum.answers]).toEqual([[], [expect.stringContaining(help)]]);
});

describe("for the plan on whose pull request it sits, a council", () => {
  const decisionAfter = async (s, comment: string) => protocol.decision((await s.say(comment)).session);

  test("is pending until its last question is answered, and is then an instruction", async () => {
    const s = await council();
    expect(await decisionAfter(s, "/council decide B")).toBe("pending");
    const { by, text } = await decisionAfter(s, "/council decide when it is slow");
    expect(by).toBe("alice");
    expect(templates.document(text)).toMatch(
      /The decision: B \(Move to a database\.\)[\s\S]*when it is slow/,
    );
  });

  test("that is stopped before a path is chosen neither holds it nor instructs it", async () => {
    expect(await decisionAfter(await council(), "/council stop")).toBeUndefined();
  });
});
