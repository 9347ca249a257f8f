import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { action } from "./doors.ts";
import { tempDir } from "./repos.ts";
import { world } from "./world.ts";

/** The variables that put a door's process on a clock which `skip` moves. */
export function hurried() {
  const file = join(tempDir(), "ahead");
  let ahead = 0;
  const skip = (ms: number) => {
    ahead += ms;
    writeFileSync(`${file}.new`, String(ahead));
    renameSync(`${file}.new`, file);
  };
  skip(0);
  return {
    skip,
    env: { NODE_OPTIONS: `--import=${new URL("hurry.mjs", import.meta.url)}`, CLOCK_AHEAD: file },
  };
}

/** A world in which each event is a job of the Action, as a process. */
export async function workflow(options = {}) {
  const w = await world(options);
  const { env, skip: skipJobs } = hurried();
  const skip = (ms: number) => {
    w.clock.skip(ms);
    skipJobs(ms);
  };
  const deliver = (name: string, payload: unknown) => action({ ...w, env }, name, payload);
  return {
    ...w,
    skip,
    deliver,
    label() {
      skip(2_000);
      return deliver("issues", w.repo.label(w.issue, "needs-plan"));
    },
    say(body: string, on = w.pull().number) {
      skip(2_000);
      return deliver("issue_comment", w.repo.comment(on, body));
    },
    /** The status comment's advice. */
    next: () => /\*\*Next:\*\* (.*)/.exec(w.status())?.[1],
  };
}
