import * as debate from "../council/files.ts";
import { COUNCIL } from "./deadlock.ts";
import * as files from "./files.ts";

/** Whether a step may write a file, besides the status and the log. Commands and failures write none. */
export function mayWrite(step: string, file: string, deleted: boolean): boolean {
  const [, phase = "", number = "", who = ""] = /^([^/]*?)(?:-(\d+))?(?:\/(.*))?$/.exec(step) ?? [];
  // A new strategy clears all that was built on the old one.
  if (deleted) return phase === "strategy" && file !== files.CONTEXT;
  const round = Number(number);
  const inCouncil = (name: string): string[] => [`${COUNCIL}/${name}`];
  const own = new Map([
    ["brief", [files.CONTEXT]],
    ["strategy", [files.STRATEGY]],
    ["security", [files.CONSTRAINTS]],
    ["draft", [files.draftFile(who)]],
    ["review", [files.reviewFile(who, round)]],
    ["refine", [files.refinedFile(who, round)]],
    ["consensus", [files.consensusFile(round), ...inCouncil(debate.CONTEXT)]],
    ["council-seat", inCouncil(debate.SEATS)],
    ["council-opening", inCouncil(debate.openingFile(who))],
    ["council-tensions", inCouncil(debate.TENSIONS)],
    ["council-rebuttal", inCouncil(debate.rebuttalFile(Number.parseInt(who, 10), who.replace(/^\d+-/, "")))],
    ["council-positions", inCouncil(debate.POSITIONS)],
    ["council-synthesis", inCouncil(debate.SYNTHESIS)],
    ["architecture", [files.ARCHITECTURE]],
    ["specs", [files.SPECS, files.PLAN_JSON]],
    ["master", [files.MASTER_PLAN]],
    ["audit", [files.AUDIT]],
  ]);
  return own.get(phase)?.includes(file) ?? false;
}
