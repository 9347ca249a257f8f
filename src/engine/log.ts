import { commitLine, logText } from "../text/index.ts";
import { ORCHESTRATOR, type Persona } from "./step.ts";

/** Characters of the log that a model is given. */
const READING_LIMIT = 8_000;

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

function phaseOf(step: string): string {
  return step.replace(/\/[^/]*$/, "");
}

/**
 * The log as `step` reads it. Its own phase is left out, so that a step reads the same whether or not
 * its peers have been committed. A long log keeps the latest entry of each pinned phase word for word,
 * then as many of the newest entries as fit, then their headings alone.
 */
export function logFor(step: string, log: string, pinned: readonly string[]): string {
  const written = logEntries(log).filter((entry) => entry.tag !== ORCHESTRATOR.tag);
  const entries = written.slice(
    0,
    written.findLastIndex((entry) => phaseOf(entry.step) !== phaseOf(step)) + 1,
  );
  const whole = entries.map((entry) => entry.text).join("\n\n");
  if (whole.length <= READING_LIMIT) return whole;

  const shown = new Map<LogEntry, string>();
  for (const phase of pinned) {
    const entry = entries.findLast((candidate) => candidate.step.startsWith(phase));
    if (entry) shown.set(entry, entry.text);
  }
  for (const form of ["text", "heading"] as const) {
    let room = READING_LIMIT / 2;
    for (const entry of entries.toReversed().filter((candidate) => !shown.has(candidate))) {
      room -= entry[form].length;
      if (room < 0) break;
      shown.set(entry, entry[form]);
    }
  }
  const notice = `(Summary of ${entries.length} entries: older ones are cut to a line or left out.)`;
  return [notice, ...entries.flatMap((entry) => shown.get(entry) ?? [])].join("\n\n");
}
