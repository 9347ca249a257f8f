import type { Definition } from "./declarations.ts";

const MARKED = /^(?:#{1,6}|={1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^([=~^*"+#-])\1{2,}\s*$/;
const FENCE = /^\s*(`{3,}|~{3,})/;

/** Headings as Markdown, reStructuredText and AsciiDoc write them. */
export function headings(lines: readonly string[], markdown: boolean): Definition[] {
  const found: Definition[] = [];
  const frontMatterEnd = markdown && lines[0] === "---" ? lines.indexOf("---", 1) : -1;
  let fence: string | undefined;
  for (const [index, text] of lines.entries()) {
    if (index <= frontMatterEnd) continue;
    // Elsewhere a row of tildes underlines a heading.
    const marker = markdown ? FENCE.exec(text)?.[1] : undefined;
    if (fence) {
      if (marker?.startsWith(fence)) fence = undefined;
    } else if (marker) {
      fence = marker;
    } else {
      const underlined = /^\S/.test(text) && !UNDERLINE.test(text) && UNDERLINE.test(lines[index + 1] ?? "");
      const name = MARKED.exec(text)?.[1] ?? (underlined ? text : undefined);
      if (name) found.push({ line: index + 1, text, name });
    }
  }
  return found;
}
