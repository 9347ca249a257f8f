import { expect, test } from "vitest";
import { measure, outcomeOf } from "../../../src/protocols/planning/consensus.ts";

/** A round for each count of open blockers. */
function roundsOf(counts: number[], positives = [2, 2]) {
  const rounds = [];
  for (const count of counts) {
    const open = Array.from({ length: count }, (_, n) => `O-${n + 1}`);
    rounds.push(measure(open, positives, rounds));
  }
  return rounds;
}

test.each([
  [[0], "full", null, "agreed"],
  [[2], "partial", null, "again"],
  [[3], "none", null, "again"],
  [[3, 0], "full", "converging", "agreed"],
  [[3, 2], "partial", "converging", "again"],
  [[4, 3], "none", "converging", "again"],
  [[1, 1], "none", "stalled", "again"],
  [[1, 2], "none", "diverging", "again"],
  [[1, 2, 2], "none", "stalled", "deadlock"],
  [[3, 3, 2, 2], "none", "stalled", "again"],
  [[5, 4, 3, 2, 1], "partial", "converging", "deadlock"],
  [[4, 3, 2, 1, 0], "full", "converging", "agreed"],
])("open blockers of %j by round are %s and %s, so: %s", (counts, level, movement, outcome) => {
  const rounds = roundsOf(counts);
  expect(rounds.at(-1)).toMatchObject({ round: counts.length, level, movement });
  expect(outcomeOf(rounds, 5)).toBe(outcome);
});

test("one lukewarm specialist makes consensus partial, but does not prolong the panel", () => {
  const rounds = roundsOf([0], [9, 1]);
  expect([rounds[0].level, outcomeOf(rounds, 5)]).toEqual(["partial", "agreed"]);
});

test("with one round allowed, any open blocker is a deadlock", () => {
  expect(outcomeOf(roundsOf([1]), 1)).toBe("deadlock");
});
