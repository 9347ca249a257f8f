import { oneLine } from "./characters.ts";
import { plain } from "./plain.ts";

const SYNTAX = new RegExp(
  [
    // Quotes, entities, HTML, directives, maths, Markdown, and the marks Mermaid swaps entities for.
    /["#&<>%$`*~[\]\\@°¶]/,
    /(?<![a-z\d])_|_(?![a-z\d])/,
    /^[-+]|(?<=^\d+)[.)]|(?<=www)\./,
    // Icons (`fa:fa-user`), URLs and styles.
    /:(?! )/,
    // The lexer takes any line that holds `direction TB` for that statement, quoted or not.
    /(?<=direction)\s/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gi",
);

/** Goes between the double quotes of `A["..."]`, where an empty label would be a syntax error. */
export function mermaidLabel(text: string): string {
  return plain(oneLine(text)).replace(SYNTAX, (mark) => `#${mark.charCodeAt(0)};`) || "#32;";
}
