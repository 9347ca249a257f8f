import { lineOf } from "../../context/citation.ts";
import type { Review, Surroundings, Thread, View } from "../../engine/forum.ts";
import type { Session } from "../../engine/session.ts";
import { doc } from "../../engine/templates.ts";
import { unanswered } from "./choices.ts";
import { folderOf, MASTER_PLAN, reviewFile } from "./files.ts";
import { described, type Objection, standingOf } from "./ledger.ts";
import { overviewOf } from "./overview.ts";
import { reportOf } from "./report.ts";
import type { State } from "./state.ts";
import { agreement, statusesOf } from "./statuses.ts";

export function view(session: Session<State>, surroundings: Surroundings): View {
  const { state } = session;
  const report = reportOf(session, surroundings);
  const { hold, landing } = report;
  return {
    title: `Plan: ${state.request.title}`,
    words: session.run.words,
    comment: doc("planning/status", report),
    overview: overviewOf(state, report),
    reviews: state.reviews.flatMap((review) => reviewOf(session, review) ?? []),
    // Only a PASS shows that the change is really in the plan.
    replies: [
      ...(state.phase === "passed" ? state.instructions : []).map((instruction) => ({
        to: instruction.command,
        reply: doc("planning/answers/done", instruction),
      })),
      ...state.lineComments
        .filter(({ kind }) => kind === "question")
        .map((comment) => ({ to: comment.command, reply: doc("planning/parts/answer", comment) })),
    ],
    statuses: statusesOf(state, hold),
    ready: !hold || hold.kind === "choices" || hold.kind === "manual",
    merge: hold || landing ? undefined : mergeMessage(state, surroundings.approvedBy),
  };
}

/** A review with nothing to say is committed, and not posted. */
function reviewOf(session: Session<State>, review: State["reviews"][number]): Review | undefined {
  const { ledger, strategies } = session.state;
  const raised = ledger.filter(
    ({ raiser, round, raisedIn }) => raiser === review.by && round === review.round && raisedIn === "review",
  );
  const positions = ledger.flatMap(({ id, raiser, posts }) =>
    raiser === review.by
      ? posts
          .filter(({ by, round }) => by === raiser && round === review.round)
          .map((post) => ({ ...post, id }))
      : [],
  );
  if (raised.length + positions.length === 0) return undefined;
  const bySeverity = (severity: Objection["severity"]): Objection[] =>
    raised.filter((one) => one.severity === severity);
  const [blockers, concerns] = [bySeverity("blocker"), bySeverity("concern")];
  return {
    key: `${strategies}-${review.round}-${review.by}`,
    body: doc("planning/review-body", {
      ...review,
      blockers,
      concerns,
      positions,
      file: reviewFile(review.by, review.round),
    }),
    threads: [...blockers, ...concerns].map((objection) => threadOf(session, objection)),
  };
}

function threadOf({ state, files }: Session<State>, objection: Objection): Thread {
  const line = lineOf(files.get(objection.file) ?? "", objection.quote);
  const standing = standingOf(objection);
  return {
    key: objection.id,
    anchor: line === null ? undefined : { path: `${folderOf(state.id)}/${objection.file}`, line },
    opening: doc("planning/thread-opening", described(objection)),
    replies: objection.posts.map((post) => doc("planning/thread-reply", post)),
    // A PASS means that the Auditor has weighed each referred objection and upheld none.
    resolved:
      standing === "referred" ? state.phase === "passed" : !["unanswered", "disputed"].includes(standing),
  };
}

function mergeMessage(state: State, approvedBy: readonly string[]): NonNullable<View["merge"]> {
  const { id, request, plan, audits } = state;
  const approved = unanswered(state).map((choice) => choice.id);
  return {
    subject: `Plan: ${plan?.title ?? request.title}`,
    body: [
      `PASS on audit ${audits.current}.\n${agreement(state)}.\nThe plan is ${folderOf(id)}/${MASTER_PLAN}.`,
      ...(approved.length > 0
        ? [`Approved by ${approvedBy.join(", ")}, which takes the plan's answer to ${approved.join(", ")}.`]
        : []),
      ...(request.issue === null ? [] : [`Refs #${request.issue}`]),
      `Plan-Session: ${id}`,
    ].join("\n\n"),
  };
}
