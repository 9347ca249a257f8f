/** One signal's opinion, by path. */
export type Scores = Map<string, number>;

/** Makes the best score 1, so that signals can be added whatever the size of the repository or the request. */
export function scaled(scores: Scores): Scores {
  let best = 0;
  for (const score of scores.values()) best = Math.max(best, score);
  return new Map([...scores].map(([path, score]) => [path, best && score / best]));
}
