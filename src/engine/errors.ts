/** A problem that a person can fix. Its message names the cause and the next thing to do, and is all they see. */
export class Problem extends Error {
  override name = "Problem";
  /** For one that passes by itself: when it will have. */
  retryAt: Date | undefined;
}

/** A mistake in how we were called or configured, found before anything was spent. */
export class UsageProblem extends Problem {
  override name = "UsageProblem";
}

/** The model's replies could not be used. Unlike an outage, this says nothing about the next question. */
export class BadReply extends Problem {
  override name = "BadReply";
}

/** Someone deleted a session's branch while it ran. Nothing can be resumed, and nothing should begin again unasked. */
export class SessionGone extends Problem {
  override name = "SessionGone";

  constructor() {
    super("The session has no branch any more. Restore it, or start anew.");
  }
}

export function retryAtOf(error: unknown): Date | undefined {
  return error instanceof Problem ? error.retryAt : undefined;
}

/** Whether to try again now would be of no use. */
export function isLasting(error: unknown): boolean {
  return error instanceof SessionGone || retryAtOf(error) !== undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
