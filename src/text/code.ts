import { printable } from "./characters.ts";

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** The text as one code span. In a table, pass the result through `cell`. */
export function code(text: string): string {
  const content = printable(text).replaceAll("\n", " ") || " ";
  const ticks = "`".repeat(longestBacktickRun(content) + 1);
  // Markdown drops one space from each end of a span that has both and is not blank.
  const losesSpaces = content.startsWith(" ") && content.endsWith(" ") && /[^ ]/.test(content);
  const pad = losesSpaces || content.startsWith("`") || content.endsWith("`") ? " " : "";
  return `${ticks}${pad}${content}${pad}${ticks}`;
}

/** The text as a fenced block. The language is the caller's choice, so `mermaid` is honoured here. */
export function fence(text: string, language = ""): string {
  const content = printable(text);
  const ticks = "`".repeat(Math.max(3, longestBacktickRun(content) + 1));
  const info = /^[\w+#.-]*$/.test(language) ? language : "";
  const lineEnd = content === "" || content.endsWith("\n") ? "" : "\n";
  return `${ticks}${info}\n${content}${lineEnd}${ticks}`;
}
