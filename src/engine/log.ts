import { commitLine, logText } from "../text/index.ts";
import type { Persona } from "./step.ts";

export interface LogEntry {
  tag: string;
  at: string;
  step: string;
  subject: string;
  /** The first line: tag, time, step and subject. */
  heading: string;
  text: string;
}

/** Only a heading starts in the first column, so nothing that a reply says can pass for one. */
export function logEntry(
  persona: Persona,
  at: Date,
  step: string,
  subject: string,
  rationale: string,
): string {
  const time = at.toISOString().replace(/\.\d+Z$/, "Z");
  const body = logText(rationale)
    .trim()
    .replace(/^(?=.)/gm, "  ");
  const heading = `[Persona-${persona.tag}] ${time} ${step} | ${logText(commitLine(subject))}`;
  return body ? `${heading}\n${body}\n\n` : `${heading}\n\n`;
}

export function logEntries(log: string): LogEntry[] {
  return log.split(/(?<=\n)(?=\[Persona-)/).flatMap((text) => {
    const [heading, tag = "", at = "", step = "", subject = ""] =
      /^\[Persona-(\S+)\] (\S+) (\S+) \| (.*)/.exec(text) ?? [];
    return heading ? [{ tag, at, step, subject, heading, text: text.trimEnd() }] : [];
  });
}
