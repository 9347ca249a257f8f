import { randomUUID } from "node:crypto";
import type { Git } from "../adapters/git/git.ts";
import type { Config } from "../config/config.ts";
import { modelDoor } from "../context/door.ts";
import type { Codebase, Ports, Progress } from "../engine/ports.ts";
import { scrubber } from "../text/index.ts";
import { openCodebase } from "./codebase.ts";
import { type Models, modelsFor } from "./models.ts";
import { templates } from "./templates.ts";

/** What a door provides, whichever door it is. */
export interface Runtime extends Pick<Ports, "clock" | "signal"> {
  report(progress: Progress, session?: string): void;
  /**
   * Asked for only once there is work to do, so that a missing key is reported to whoever wanted it.
   * With `onDemand`, it is missed only when a model is really asked.
   */
  model(onDemand?: boolean): Models;
  /** Credentials and folders of this machine, which must never be committed. */
  secrets: string[];
  roots: string[];
}

export function portsFor(
  { model, clock, report, signal, secrets, roots }: Runtime,
  config: Config,
  own: Pick<Ports, "session" | "branch" | "forum" | "images"> & { runner?: string },
  source: { exclude(): string[]; gitWith(commit: string): Promise<Git> },
): Ports {
  const chosen = modelsFor(model(), config);
  const warn = (message: string): void => report({ kind: "warning", message }, own.session);
  chosen.warnings.forEach(warn);
  let opened: { key: string; codebase: Codebase } | undefined;
  return {
    runner: randomUUID(),
    ...own,
    model: modelDoor(config.exclude, secrets).model(chosen.model),
    async codebase(topic) {
      const exclude = source.exclude();
      const key = JSON.stringify([topic.commit, exclude]);
      if (opened?.key !== key) {
        const git = await source.gitWith(topic.commit);
        const codebase = await openCodebase(modelDoor(exclude, secrets), git, topic);
        codebase.warnings.forEach(warn);
        opened = { key, codebase };
      }
      return opened.codebase;
    },
    clock,
    report: (progress) => report(progress, own.session),
    signal,
    templates,
    scrub: scrubber({ secrets, roots }),
    settings: {
      ...chosen.settings,
      effort: config.effort,
      research: config.research,
      language: config.language,
      instructions: config.instructions,
    },
  };
}
