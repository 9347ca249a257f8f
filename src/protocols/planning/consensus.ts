import { z } from "zod";

export const Consensus = z.object({
  round: z.int(),
  level: z.enum(["full", "partial", "none"]),
  /** Null in the first round, which has nothing to compare with. */
  movement: z.enum(["converging", "stalled", "diverging"]).nullable(),
  /** The ids of the open blockers. */
  open: z.array(z.string()),
});
export type Consensus = z.infer<typeof Consensus>;

/** `positives` has one count for each specialist who reviews. */
export function measure(
  open: string[],
  positives: readonly number[],
  earlier: readonly Consensus[],
): Consensus {
  const movement = movementOf(open.length, earlier.at(-1)?.open.length);
  const hopeful = open.length <= 2 && (movement === null || movement === "converging");
  const endorsed = positives.length > 0 && positives.every((count) => count >= 2);
  let level: Consensus["level"] = open.length === 0 || hopeful ? "partial" : "none";
  if (open.length === 0 && endorsed) level = "full";
  return { round: earlier.length + 1, level, movement, open };
}

function movementOf(open: number, before: number | undefined): Consensus["movement"] {
  if (before === undefined) return null;
  if (open === before) return "stalled";
  return open < before ? "converging" : "diverging";
}

export function outcomeOf(rounds: readonly Consensus[], maxRounds: number): "agreed" | "again" | "deadlock" {
  if (rounds.at(-1)?.open.length === 0) return "agreed";
  const stuck = rounds.slice(-2).every(({ movement }) => movement === "stalled" || movement === "diverging");
  return stuck || rounds.length >= maxRounds ? "deadlock" : "again";
}
