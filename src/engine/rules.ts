import type { Command, Surroundings, View } from "./forum.ts";
import type { Topic } from "./ports.ts";
import type { Phased, Route } from "./route.ts";
import type { Session, Stored } from "./session.ts";
import type { Change } from "./step.ts";
import type { Doc } from "./templates.ts";
import type { Drifted, Tip } from "./tip.ts";

/** What the loop needs of a protocol. It reaches nothing but what it is given. */
export interface Rules<S extends Phased> extends Stored<S> {
  name: string;
  route: Route<S>;
  topic(session: Session<S>): Topic;
  /** A change, or the answer that says why there is none. `stop` and `resume` never get here. */
  obey(session: Session<S>, command: Command, tip?: Tip): Change<S> | Doc | Promise<Change<S> | Doc>;
  /** Where the work no longer fits the branch that it is for. */
  drift?(session: Session<S>, tip: Tip): Promise<Drifted[]>;
  view(session: Session<S>, surroundings: Surroundings): View;
}
