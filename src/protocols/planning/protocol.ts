import { doc, screen } from "../../engine/templates.ts";
import type { Protocol } from "../protocol.ts";
import { obey, read } from "./commands.ts";
import { CONTEXT, folderOf } from "./files.ts";
import { migrate } from "./format-1.ts";
import { drift } from "./refresh.ts";
import { Report, reportOf } from "./report.ts";
import { route } from "./route.ts";
import { State } from "./state.ts";
import { briefChange, saidIn } from "./steps/brief.ts";
import { usage } from "./usage.ts";
import { view } from "./view.ts";

export const planning: Protocol<State, Report> = {
  ...usage,
  templates: "planning",
  folderOf,
  sessionOf: (id) => id,
  forum: "pull",

  state: State,
  route,
  migrate,
  open: briefChange,
  origin: ({ base, request, previous }) => ({ ref: base.ref, issue: request.issue ?? undefined, previous }),
  topic: ({ state, files }) => ({
    commit: state.base.commit,
    request: saidIn(files.get(CONTEXT) ?? "", state.request),
  }),
  read,
  obey,
  drift: ({ state }, tip) => drift(state, tip),
  absent: doc("answers/no-session"),

  view,
  Report,
  report: reportOf,
  headline: ({ title, situation, hold, landing, verdict, planPath }) => ({
    title,
    standing: (landing ?? (hold?.kind === "manual" ? null : hold) ?? situation).kind,
    succeeded: situation.kind === "passed",
    verdict,
    planPath,
  }),
  screen: (data) => screen("planning/report", data),
};
