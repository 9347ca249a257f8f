import { escapeRegExp } from "./credentials.ts";

export const PROJECT_ROOT = "<PROJECT_ROOT>";

/** A folder such as `/usr/src/app` says nothing of this machine, and in a Dockerfile it is another one's. */
const COMMON_NAME =
  /^(?:usr|local|src|var|lib|cache|www|html|opt|srv|mnt|tmp|home|node|app|api|data|code|github|workspace|mirrors)$/;

// Backslashes come doubled in JSON.
const SLASH = String.raw`(?:/|\\{1,2})`;

/** Not in the middle of a longer path, URL, glob or template, and not on another host. */
const PATH_START = String.raw`(?:(?<![\p{L}\p{N}\p{M}_./\\~@%+)\]}-]|[\p{L}\p{N}_\]]:|/\*{1,2}|[\p{L}\p{N}_]>)|(?<=\\[nt]|file://))`;
/** Not the start of a longer name, as in `app.old`, `app@2`, `app\ 2` or `app copy/`. */
const NAME_END = String.raw`(?!\\ | \(?[\w-]+\)?["'/])(?=$|[\s/\\"'\x60)\]}>|;,:&]|[.!?…]+(?:$|[\s"'\x60)]))`;
const URL = String.raw`(?<!file)://[^\s"'\x60<>)]*`;

/** Puts a mark in place of each root. It never leaves a relative path, which in a command could be another. */
export function pathScrubber(roots: string[]): (text: string) => string {
  const given = roots
    .filter((root) => /^(?:[A-Za-z]:)?[\\/]/.test(root))
    .map((root) => root.split(/[\\/]+/).filter((segment, index) => segment !== "" || index === 0))
    // A root of one segment, such as `/notes`, cannot be told from a route.
    .filter(([, ...names]) => names.length > 1 && !names.every((name) => COMMON_NAME.test(name)))
    .sort((a, b) => b.length - a.length)
    .map((segments) => segments.map(escapeRegExp).join(SLASH));
  if (given.length === 0) return (text) => text;
  const path = new RegExp(`(${URL})|${PATH_START}(?:${given.join("|")})${NAME_END}`, "gu");

  return (text) => text.replace(path, (_, url?: string) => url ?? PROJECT_ROOT);
}
