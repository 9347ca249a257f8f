import type { Command, Surroundings, View } from "./forum.ts";
import type { Topic } from "./ports.ts";
import type { Phased, Route } from "./route.ts";
import type { Session, Stored } from "./session.ts";
import type { Change } from "./step.ts";
import type { Doc } from "./templates.ts";

/** What the loop needs of a protocol. All of it is pure. */
export interface Rules<S extends Phased> extends Stored<S> {
  name: string;
  route: Route<S>;
  topic(session: Session<S>): Topic;
  /** A change, or the answer that says why there is none. `stop` and `resume` never get here. */
  obey(session: Session<S>, command: Command): Change<S> | Doc;
  view(session: Session<S>, surroundings: Surroundings): View;
}
