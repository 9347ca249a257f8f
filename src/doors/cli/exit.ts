export const EXIT = { passed: 0, needsPerson: 1, usage: 2, interrupted: 3 };

/** For a session that rests short of what it is for. */
export function exitCodeOf({ kind }: { kind: string }): number {
  return ["failed", "paused", "running"].includes(kind) ? EXIT.interrupted : EXIT.needsPerson;
}
