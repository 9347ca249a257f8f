import { doc, screen } from "../../engine/templates.ts";
import type { Protocol } from "../protocol.ts";
import { decision, obey, read } from "./commands.ts";
import { CONTEXT, folderOf, sessionOf } from "./files.ts";
import { CouncilReport, reportOf } from "./report.ts";
import { route } from "./route.ts";
import { State } from "./state.ts";
import { briefChange } from "./steps/brief.ts";
import { usage } from "./usage.ts";
import { view } from "./view.ts";

export const council: Protocol<State, CouncilReport> = {
  ...usage,
  templates: "council",
  folderOf,
  sessionOf,
  forum: "comment",

  state: State,
  route,
  open: briefChange,
  origin: ({ matter }) => ({ onPull: matter.kind === "pull" }),
  topic: ({ state: { matter }, files }) => ({
    commit: matter.commit,
    request: files.get(CONTEXT) ?? "",
    ...(matter.kind === "pull" && { hidden: matter.hidden ?? [] }),
  }),
  read,
  obey,
  absent: doc("council/answers/no-council"),
  decision,

  view,
  Report: CouncilReport,
  report: reportOf,
  // Its closing questions need no answer.
  headline: ({ frame, matter, situation, synthesis }) => ({
    title: frame?.dilemma ?? matter.title,
    standing: situation.kind,
    succeeded: synthesis !== null,
  }),
  screen: (data) => screen("council/report", data),
};
