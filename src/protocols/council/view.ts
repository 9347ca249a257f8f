import type { Review, View } from "../../engine/forum.ts";
import type { Session } from "../../engine/session.ts";
import { doc } from "../../engine/templates.ts";
import { reportOf } from "./report.ts";
import type { State } from "./state.ts";

export function view(session: Session<State>): View {
  return {
    title: session.state.matter.title,
    words: session.run.words,
    comment: doc("council/comment", reportOf(session)),
    reviews: reviewsOf(session.state),
  };
}

/** One review, of the commit that the council read, and only if it has something to say of a changed line. */
function reviewsOf({ id, synthesis, matter }: State): Review[] {
  const points = [
    ...(synthesis?.defects ?? []).map((point) => ({ ...point, defect: true })),
    ...(synthesis?.notes ?? []).map((point) => ({ ...point, defect: false })),
  ];
  const threads = points.flatMap((point, index) =>
    point.changed && point.line !== null
      ? {
          key: `${index + 1}`,
          anchor: { path: point.path, line: point.line },
          opening: doc("council/point", point),
          replies: [],
          resolved: false,
        }
      : [],
  );
  const body = doc("council/review-body", { id });
  return threads.length > 0 ? [{ key: "points", commit: matter.commit, body, threads }] : [];
}
