import { council as councils } from "../../../src/protocols/council/protocol.ts";
import { planning } from "../../../src/protocols/planning/protocol.ts";
import { session } from "./session.ts";

export { remark } from "./session.ts";

async function played(s, scenes) {
  s.play(scenes);
  s.first = await s.run();
  return s;
}

/** A planning session that no runner has touched. */
export const unplanned = (options = {}) => session(planning, options);

/** A planning session, run as far as it goes. `scenes` are a `panel`'s, or a function from the session to them. */
export const plan = (scenes = {}, options = {}) => played(unplanned(options), scenes);

/** The same, at rest: only a person merges it, and what it has asked so far is forgotten. */
export async function rested(scenes = {}, { config = "", ...options } = {}) {
  const s = await plan(scenes, { ...options, config: `merge: manual\n${config}` });
  s.model.calls.length = 0;
  return s;
}

/** A council on an issue, run as far as it goes. */
export const council = (scenes = {}, options = {}) => played(session(councils, options), scenes);

/** Runs `meanwhile` once, just before the first call of a port's method that `matches`. */
export function before(port, method: string, meanwhile: () => unknown, matches = (_first) => true) {
  const original = port[method];
  port[method] = async (...args) => {
    if (matches(args[0])) {
      port[method] = original;
      await meanwhile();
    }
    return original(...args);
  };
}

/** For `before`: the commit whose subject starts so. */
export const titled = (start: string) => (commit) => commit.subject.startsWith(start);
