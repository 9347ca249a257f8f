export interface Span {
  start: number;
  end: number;
}

export interface Edit extends Span {
  text: string;
}

export const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });
export const remove = (span: Span): Edit => ({ ...span, text: "" });

/** Of two edits that overlap or start together the first wins; `settle` comes back for the other. */
export function applyEdits(source: string, edits: Edit[]): string {
  let result = "";
  let done = 0;
  let lastStart = -1;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start)) {
    if (start < done || start === lastStart) continue;
    result += source.slice(done, start) + text;
    done = end;
    lastStart = start;
  }
  return result + source.slice(done);
}

/** An edit for each match, but for those to which `rewrite` answers undefined. */
export function editMatches(
  source: string,
  pattern: RegExp,
  rewrite: (match: RegExpExecArray) => string | undefined,
): Edit[] {
  return Array.from(source.matchAll(pattern)).flatMap((match) => {
    const text = rewrite(match);
    return text === undefined ? [] : [{ start: match.index, end: match.index + match[0].length, text }];
  });
}

const MAX_PASSES = 8;

/**
 * An edit can change how the rest is read, so text is safe only once a whole pass leaves it alone.
 * Undefined when that does not happen soon, or when a pass gives up.
 */
export function settle(source: string, pass: (text: string) => string | undefined): string | undefined {
  let text = source;
  for (let count = 0; count < MAX_PASSES; count++) {
    const next = pass(text);
    if (next === undefined || next === text) return next;
    text = next;
  }
  return undefined;
}
