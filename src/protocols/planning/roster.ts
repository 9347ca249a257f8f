import { UsageProblem } from "../../engine/errors.ts";
import { parse, sourceOf } from "../../text/parse.ts";
import { BUILT_IN_SPECIALISTS, MOST_SEATS, seatName, seatNameProblem } from "./personas.ts";
import type { AskedSeat } from "./state.ts";

const HEADING =
  /^[#*_>\s-]*(?:specialists?\s+(?:needed|required|wanted)|(?:needed|required)\s+specialists?|specialists(?=[*_\s]*[:：]))[*_\s]*(?:[:：]|$)[*_\s]*(.*)$/i;
/** Markdown knows only some of the marks that people start an item with, and no list that mixes them. */
const BULLET = /^([ \t]*)(?:[-*+]\s|-(?=\p{L})|[•–—・]|\d+[.)])[^\S\n]*/gmu;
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
  const entries = inline ? splitInline(inline) : entriesOf(lines.slice(at + 1, at + 100).join("\n"));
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

/** The rows, items or lines of the first block. */
function entriesOf(after: string): string[] {
  const source = after.replace(/^[\s=-]*\n/, "").replace(BULLET, "$1- ");
  const [block] = parse(source, ["codeIndented", "setextUnderline"])?.children ?? [];
  if (block?.type === "table")
    return block.children.slice(1).map((row) => sourceOf(source, row).replace(/^\||\|$/g, ""));
  if (block?.type === "list") {
    const ticked = block.children.filter(({ checked }) => checked !== false);
    // A line that is not indented ends the list, for whoever typed it.
    return ticked.map((item) => {
      const [first = "", ...more] = linesOf(sourceOf(source, item).split(/\n(?=\S)/, 1)[0] ?? "");
      const name = first.replace(/^\[x\]\s*/i, "");
      return [name + (more.length > 0 && !ENTRY.exec(name)?.[2] ? ":" : ""), ...more].join(" ");
    });
  }
  const lines = block?.type === "paragraph" ? linesOf(sourceOf(source, block)) : [];
  return lines.length === 1 ? splitInline(lines.join()) : lines;
}

function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.replace(/^\s*- /, "").trim() || []);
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
