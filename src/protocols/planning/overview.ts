import { type Doc, doc } from "../../engine/templates.ts";
import type { Report } from "./report.ts";
import { unseenBy } from "./screenshots.ts";
import type { State } from "./state.ts";

/** The plan in brief, for those who open neither it nor the status comment. There is none while it is being written. */
export function overviewOf(state: State, report: Report): Doc | undefined {
  const { situation, landing, planPath } = report;
  if (situation.kind === "running" && !landing) return undefined;
  const blockers = situation.kind === "deadlock" ? situation.blockers : [];
  return doc("planning/overview", {
    passed: report.verdict === "PASS",
    merged: landing?.kind === "merged",
    plan: planPath ? state.plan : null,
    unseen: unseenBy(state),
    questions: situation.kind === "questions" ? situation.questions : [],
    blockers: report.ledger.filter(({ id }) => blockers.includes(id)),
    choices: report.choices,
  });
}
