import { expect, test } from "vitest";
import {
  accept,
  isPlainAssent,
  outlived,
  unanswered,
  withAnswers,
  withPicks,
} from "../../../src/protocols/planning/choices.ts";

const choices = [
  { id: "Q-1", question: "How is it run?", options: ["Cron.", "A queue."] },
  { id: "Q-2", question: "Who reads it?", options: ["Anyone.", "Members."] },
];
const open = { plan: { choices }, decided: [], accepted: [], instructions: [] };
const waiting = (state) => unanswered(state).map(({ id }) => id);
const told = (state, text) =>
  withPicks(
    { ...state, instructions: [...state.instructions, { about: null, text }] },
    { by: "alice", text },
  );

test.each(["", "Q-1", "q1, Q-2", "Q-1 and Q-2, thanks!", "all", "LGTM 👍"])(
  "accept may be followed by %j",
  (text) => {
    expect(isPlainAssent(text)).toBe(true);
  },
);

test.each(["Q-1: B", "Q-2: Members", "option 2", "2", "but not Q-1", "第二个"])(
  "accept with %j takes nothing, since another option may be meant",
  (text) => {
    expect(accept(open, { by: "alice", text })).toMatchObject({ template: "planning/answers/reservation" });
  },
);

test("accept takes the first option of the choices that it names, and no other", () => {
  const { state } = accept(open, { by: "alice", text: "Q-2" });
  expect(state.decided).toEqual([{ id: "Q-2", answer: "Anyone." }]);
  expect(waiting(state)).toEqual(["Q-1"]);
});

test.each(["Q-1: B", "q1 b, please", "**Q-1**: `B` because it scales", "Q-1 B Q-3 A"])(
  "%j picks B",
  (text) => {
    expect(told(open, text).decided).toEqual([{ id: "Q-1", answer: "A queue." }]);
  },
);

test.each(["Q-1: a queue", "Q-1: a table would do", "Q-1: C"])("%j picks no letter", (text) => {
  expect(waiting(told(open, text))).toEqual(["Q-1", "Q-2"]);
});

test("the Architect's reading answers only a choice that an instruction names", () => {
  const read = choices.map(({ id, options }) => ({ id, answer: options[1] }));
  expect(unanswered(withAnswers(told(open, "Q-1: a queue"), read))).toMatchObject([
    { id: "Q-2", assumed: "Members." },
  ]);
});

test("the Architect cannot replace a pick, until a maintainer speaks of that choice again", () => {
  const picked = told(open, "Q-1: B");
  const timer = [{ id: "Q-1", answer: "A timer." }];
  expect(withAnswers(picked, timer).decided).toEqual([{ id: "Q-1", answer: "A queue." }]);
  expect(withAnswers(told(picked, "For Q-1, use a timer after all."), timer).decided).toEqual(timer);
});

test("an answer to one strategy's Q-1 is none to the next strategy's", () => {
  const instruction = outlived({ about: null, text: "Q-1: B" }, open);
  expect(instruction.earlier).toEqual([choices[0]]);
  const read = withAnswers({ ...open, instructions: [instruction] }, [{ id: "Q-1", answer: "Delete." }]);
  expect(waiting(read)).toContain("Q-1");
});
