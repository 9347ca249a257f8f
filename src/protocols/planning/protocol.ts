import type { Protocol } from "../../engine/protocol.ts";
import { obey } from "./commands.ts";
import { CONTEXT } from "./files.ts";
import { next } from "./next.ts";
import { State } from "./state.ts";
import { view } from "./view.ts";

export const planning: Protocol<State> = {
  name: "plan",
  state: State,
  topic: ({ state, files }) => ({ ...state.base, request: files.get(CONTEXT) ?? "" }),
  // The strategy's entry holds the core intent, and the audit's holds the latest lessons.
  pinned: ["strategy", "audit"],
  next,
  obey,
  view,
};
