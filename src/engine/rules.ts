import type { ZodType } from "zod";
import type { Command, Surroundings, View } from "./forum.ts";
import type { Topic } from "./ports.ts";
import type { Phased, Route } from "./route.ts";
import type { Session } from "./session.ts";
import type { Change } from "./step.ts";
import type { Doc } from "./templates.ts";

/** What the loop needs of a protocol. All of it is pure. */
export interface Rules<S extends Phased> {
  name: string;
  state: ZodType<S>;
  route: Route<S>;
  topic(session: Session<S>): Topic;
  /** Phases whose latest log entry survives a summary word for word. */
  pinned: readonly string[];
  /** A change, or the answer that says why there is none. `stop` and `resume` never get here. */
  obey(session: Session<S>, command: Command): Change<S> | Doc;
  view(session: Session<S>, surroundings: Surroundings): View;
}
