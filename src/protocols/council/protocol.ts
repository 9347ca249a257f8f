import { doc, screen } from "../../engine/templates.ts";
import type { Protocol } from "../protocol.ts";
import { decision, obey, read } from "./commands.ts";
import { branchOf, CONTEXT, folderOf, sessionOf } from "./files.ts";
import { CouncilReport, reportOf } from "./report.ts";
import { route } from "./route.ts";
import { State } from "./state.ts";
import { briefChange } from "./steps/brief.ts";
import { view } from "./view.ts";

export const council: Protocol<State, CouncilReport> = {
  name: "council",
  templates: "council",
  branchOf,
  folderOf,
  sessionOf,
  forum: "comment",
  words: {
    request: "question",
    session: "council",
    does: "debate a decision",
    base: "the commit that the advisors read",
    empty: 'There is no question. Ask one: plan-council council "Should we …?"',
  },
  verbs: { decide: { usage: "<answer...>", does: "answer a council's question", free: true } },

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
