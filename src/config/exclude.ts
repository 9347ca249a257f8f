import { isNode, isScalar, isSeq, type Scalar } from "yaml";
import { EXCLUDED, matcherOf } from "../context/exclude.ts";

type Refuse = (offset: number, why: string) => Error;

const GITIGNORE = "takes .gitignore patterns: put / between folders, and write out each part of {a,b}";

/** What would match nothing, and cannot be mended without a guess. */
const REFUSED: [RegExp, string][] = [
  [
    /^!?([a-z]:[\\/]|~[\\/]|\w+:\/\/)|(^|[!\\/])\.\.[\\/]/i,
    "takes paths from the repository's root, such as /data",
  ],
  [/^\^|.\$$|\.\*\\\./, 'takes .gitignore patterns, such as "*.csv", and no regular expressions'],
  [/(?<!\\)[{}]|\w\\[\w*]/, GITIGNORE],
];

/** The patterns under `exclude`, one for each line that was typed, however YAML would join those lines. */
export function patternsIn(node: unknown, source: string, at: number, refuse: Refuse): string[] {
  const patterns: string[] = [];
  for (const item of isSeq(node) ? node.items : [node]) {
    const start = isNode(item) ? (item.range?.[0] ?? at) : at;
    if (!isScalar(item) || String(item.value).trim() === "") {
      throw refuse(
        start,
        'exclude takes one pattern after each dash. Quote one that starts with "*", "#" or "[", or holds ":".',
      );
    }
    const typed = source.slice(start, item.range?.[1]);
    // In double quotes, YAML takes the \n of "config\notes" for a line's end.
    if (item.type === "QUOTE_DOUBLE" && /\w\\[a-tv-z]/i.test(typed))
      throw refuse(start, `exclude ${GITIGNORE}.`);
    for (const line of linesOf(item, typed)) {
      const pattern = line.replace(/[\u200b\u2060\ufeff]/g, "").trim();
      if (/^(#+\s.*|#*)$/.test(pattern)) continue;
      const why = faultOf(pattern.replace(/\s+#.*/, ""), patterns);
      if (why) throw refuse(start + Math.max(0, typed.indexOf(line)), `exclude ${why}.`);
      patterns.push(pattern);
    }
  }
  return patterns;
}

function linesOf({ type, value }: Scalar, typed: string): string[] {
  if (type === "PLAIN") return typed.split("\n");
  return type === "BLOCK_FOLDED" ? typed.split("\n").slice(1) : String(value).split("\n");
}

function faultOf(pattern: string, earlier: readonly string[]): string | undefined {
  const refused = REFUSED.find(([form]) => form.test(pattern))?.[1];
  if (refused || !pattern.startsWith("!") || mayUndo(pattern.slice(1), earlier)) return refused;
  return `has "${pattern}", but "!" shows what an earlier pattern hid, and none hides that. To hide it, drop the "!"`;
}

/** In a workflow's `paths`, `!` leaves a path out, so people write it here to hide one. */
function mayUndo(pattern: string, earlier: readonly string[]): boolean {
  const hiding = earlier.filter((other) => !other.startsWith("!"));
  const path = pattern.replace(/^\.?\/|,.*/g, "");
  // What a wildcard stands for may be a key file, as in `!fixtures/*`.
  if (/[*?]$|\]/.test(path) || hiding.some((other) => /[*?[\s,]/.test(other))) return true;
  return path !== "" && matcherOf([...EXCLUDED.filter((one) => !one.startsWith("!")), ...hiding])(path);
}
