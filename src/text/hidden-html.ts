import { type Edit, editMatches } from "./edits.ts";

const COMMENT = /<!--(?:-?>|[\s\S]*?(?:-->|$))|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<[!?][^>]*(?:>|$)/;
const TAG = /<(\/?[a-z][\w:-]*)(?![\w:-])((?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*)(?:>|$)/;
const MARKUP = new RegExp(`${COMMENT.source}|${TAG.source}`, "gi");

const ADDRESS = /\s(?:href|src)=(?:"[^"\s]*"|'[^'\s]*')/gi;
const QUALIFIERS =
  "(?:(?:dyn|impl|mut|const|unsigned|signed|long|short|struct|class|typename|keyof|typeof|readonly|in|out) ){0,3}";
const TYPE = String.raw`${QUALIFIERS}[\w<[\].:*&?]{1,60}`;
/** `<K, V>` and `<dyn Error>` parse as tags, but were typed to be read. Four names leave no room for a sentence. */
const TYPE_ARGUMENTS = new RegExp(`^<${TYPE}(?:(?:, ?| (?:extends|super|[|&+]) )${TYPE}){0,3}>$`);

/** Removes comments and declarations from raw HTML, and every attribute but an address. */
export function hiddenHtmlEdits(html: string): Edit[] {
  return editMatches(html, MARKUP, ([markup, name, attributes = ""]) => {
    if (!name) return "";
    if (/^(?: open| ?\/)?$/.test(attributes) || TYPE_ARGUMENTS.test(markup)) return undefined;
    return `<${name}${attributes.match(ADDRESS)?.join("") ?? ""}>`;
  });
}
