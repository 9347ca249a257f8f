import { UsageProblem } from "../../engine/errors.ts";
import { BUILT_IN_SPECIALISTS, MOST_SEATS, seatName, seatNameProblem } from "./personas.ts";
import type { AskedSeat } from "./state.ts";

const HEADING =
  /^[#*_>\s-]*(?:specialists?\s+(?:needed|required|wanted)|(?:needed|required)\s+specialists?|specialists(?=[*_\s]*[:：]))[*_\s]*(?:[:：]|$)[*_\s]*(.*)$/i;
const BULLET = /^\s*(?:[-*+•–—・]|\d+[.)])\s*(?:\[([ xX])\]\s*)?/;
/** A name, and after a colon, a dash, a bracket, a cell's edge or "for", its focus. */
const ENTRY = /^(.+?)(?:\s*[:：(（|–—]|\s-+\s|\s*[-=]>|\s(?:for|to|on)\s|$)(.*)$/i;
const NOBODY = /^(|none|any|all|n-a|tbd|no-response)$/;
const MOST_FOCUS_CHARACTERS = 300;

/** What people call the built-in specialists. */
const ALIASES = new Map([
  ["architect", "architecture"],
  ["back-end", "backend"],
  ["front-end", "frontend"],
  ["dev-ops", "devops"],
  ["test", "testing"],
  ["tests", "testing"],
  ["tester", "testing"],
]);

/** The seats that a text lists under "Specialists needed". What is too loose for code is left to the Planner. */
export function rosterIn(text: string, custom: readonly string[]): AskedSeat[] {
  const lines = text.split(/\r?\n/).map((line) => line.trimEnd().slice(0, 1_000));
  const at = lines.findIndex((line) => HEADING.test(line));
  if (at === -1) return [];
  const inline = HEADING.exec(lines[at] ?? "")?.[1];
  const entries = inline ? splitInline(inline) : listAfter(lines.slice(at + 1));
  const seats = entries.map((entry) => seatOf(entry, custom));
  const unusable = ({ name }: AskedSeat): boolean =>
    NOBODY.test(name) ||
    seatNameProblem(name) !== undefined ||
    (name.split("-").length > 3 && !custom.includes(name));
  if (seats.some(unusable)) return [];
  // A bare "Specialists:" may be about anything, such as a page of that name.
  const known = seats.some(({ name }) => [...BUILT_IN_SPECIALISTS, ...custom].includes(name));
  if (!known && !/needed|required|wanted/i.test(lines[at] ?? "")) return [];

  const distinct = seats.filter((seat, index) => seats.findIndex(({ name }) => name === seat.name) === index);
  if (distinct.length > MOST_SEATS) {
    throw new UsageProblem(
      `The request names ${distinct.length} specialists, and a panel has at most ${MOST_SEATS} seats. Name fewer.`,
    );
  }
  return distinct;
}

/** "backend (routes, errors), data and testing", or with a focus after each colon, "backend: a, b; data: c". */
function splitInline(line: string): string[] {
  const between = /[;；]/.test(line) ? /[;；]/ : /(?:[,，、&]|\sand\s)(?![^(（]*[)）])/i;
  const entries: string[] = [];
  for (const part of line.split(between).map((one) => one.trim().replace(/^and\s/i, ""))) {
    const continuesFocus = /[:：]/.test(entries.at(-1) ?? "") && !/[:：]/.test(part);
    if (continuesFocus) entries.push(`${entries.pop()}, ${part}`);
    else if (part) entries.push(part);
  }
  return entries;
}

function listAfter(after: readonly string[]): string[] {
  const lines = after.slice(
    Math.max(
      0,
      after.findIndex((line) => !/^[\s=-]*$/.test(line)),
    ),
  );
  const [first = ""] = lines;
  const until = (ends: (line: string) => boolean): string[] =>
    lines.slice(
      0,
      [...lines, "#"].findIndex((line) => ends(line) || line.startsWith("#")),
    );
  if (first.trimStart().startsWith("|")) {
    return until((line) => !line.includes("|"))
      .slice(2)
      .map((row) => row.replace(/^\s*\||\|$/g, ""));
  }
  if (!isItem(first)) {
    const plain = until((line) => line === "");
    return plain.length === 1 ? splitInline(first) : plain;
  }
  const indent = first.search(/\S/);
  const items: { text: string; box: string | undefined }[] = [];
  for (const line of until((one) => one !== "" && !isItem(one) && one.search(/\S/) <= indent)) {
    const last = items.at(-1);
    const text = line.replace(isItem(line) ? BULLET : /^\s*/, "");
    // An indented line goes on with the focus of the item above it.
    if (last && line.search(/\S/) > indent + 1)
      last.text += `${ENTRY.exec(last.text)?.[2] ? "" : ":"} ${text}`;
    else if (text) items.push({ text, box: BULLET.exec(line)?.[1] });
  }
  const ticked = items.filter(({ box }) => box !== " ");
  return ticked.map(({ text }) => text);
}

function isItem(line: string): boolean {
  return BULLET.test(line) && !/^\s*\*+[^\s*]/.test(line);
}

function seatOf(entry: string, custom: readonly string[]): AskedSeat {
  const [, typed = "", rest = ""] = ENTRY.exec(entry.trim()) ?? [];
  const whole = seatName(typed.replace(/[^\p{L}\p{M}\d]+/gu, " "));
  const bare = whole.replace(/^(an?|the)-|-(specialist|engineer|expert|developer)$/g, "");
  const focus = rest
    .replace(/^[\s*_:–—-]+/, "")
    .replace(/^([^(（]*)[)）]\.?$/, "$1")
    .trim();
  return {
    name: custom.includes(whole) ? whole : (ALIASES.get(bare) ?? bare),
    focus: focus.slice(0, MOST_FOCUS_CHARACTERS).toWellFormed() || null,
  };
}
