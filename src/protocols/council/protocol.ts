import type { Protocol } from "../../engine/protocol.ts";
import { obey } from "./commands.ts";
import { CONTEXT } from "./files.ts";
import { next } from "./next.ts";
import { State } from "./state.ts";
import { view } from "./view.ts";

export const council: Protocol<State> = {
  name: "council",
  state: State,
  topic: ({ state: { matter }, files }) => ({
    commit: matter.commit,
    request: files.get(CONTEXT) ?? "",
    ...(matter.kind === "pull" && { hidden: matter.hidden ?? [] }),
  }),
  pinned: [],
  next,
  obey,
  view,
};
