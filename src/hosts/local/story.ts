import type { Git } from "../../adapters/git/git.ts";
import { localFacts } from "../../adapters/git/local-forum.ts";
import { logEntries } from "../../engine/log.ts";
import { UNSEEN } from "../../engine/protocol.ts";
import { LOG_FILE, type Session } from "../../engine/session.ts";
import { type CouncilReport, reportOf as councilReportOf } from "../../protocols/council/report.ts";
import { folderOf } from "../../protocols/planning/files.ts";
import { type Report, reportOf } from "../../protocols/planning/report.ts";
import { COUNCILS, findSession, PLANS } from "./archive.ts";

interface Told {
  where: string;
  timeline: { at: string; persona: string; step: string; subject: string }[];
}

export async function planStory(git: Git, id: string): Promise<Report & Told> {
  const { session, where } = await findSession(git, PLANS, id);
  const place = { folder: folderOf(id), base: session.state.base };
  const facts = where === "HEAD" ? {} : await localFacts(git, place, session.sha);
  return { ...reportOf(session, { ...UNSEEN, ...facts }), where, timeline: timelineOf(session) };
}

export async function councilStory(git: Git, id: string): Promise<CouncilReport & Told> {
  const { session, where } = await findSession(git, COUNCILS, id);
  return { ...councilReportOf(session), where, timeline: timelineOf(session) };
}

/** It comes from the log, so it outlives a squash. */
function timelineOf({ files }: Session<unknown>): Told["timeline"] {
  return logEntries(files.get(LOG_FILE) ?? "").map(({ at, tag, step, subject }) => ({
    at,
    persona: `Persona-${tag}`,
    step,
    subject,
  }));
}
