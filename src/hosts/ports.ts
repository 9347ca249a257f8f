import { randomUUID } from "node:crypto";
import type { Git } from "../adapters/git/git.ts";
import type { Config } from "../config/config.ts";
import { modelDoor } from "../context/door.ts";
import type { Spent } from "../engine/daily-budget.ts";
import type { AskingPorts, Codebase, Ports, Progress } from "../engine/ports.ts";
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
  /** What checks have cost. They have no branch, so only a door that outlives them can count them against the day. */
  consulted?: Spent[];
}

/** A door's runtime, with the config of the repository that it is at work on. */
export interface Setting {
  runtime: Runtime;
  config: Config;
}

/** Where a repository's commits are, and what is hidden in them just now. */
export interface Source {
  exclude(): string[];
  gitWith(commit: string): Promise<Git>;
}

export function askingPorts({ runtime, config }: Setting, session?: string): AskingPorts {
  const { model, clock, report, signal, secrets, roots } = runtime;
  const chosen = modelsFor(model(), config);
  for (const message of chosen.warnings) report({ kind: "warning", message }, session);
  return {
    model: modelDoor(config.exclude, secrets).model(chosen.model),
    clock,
    report: (progress) => report(progress, session),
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

export function portsFor(
  runtime: Runtime,
  config: Config,
  own: Pick<Ports, "session" | "branch" | "forum" | "images"> & { runner?: string },
  source: Source,
): Ports {
  const asking = askingPorts({ runtime, config }, own.session);
  let opened: { key: string; codebase: Codebase } | undefined;
  return {
    runner: randomUUID(),
    ...own,
    ...asking,
    async codebase(topic) {
      const exclude = source.exclude();
      const key = JSON.stringify([topic.commit, exclude]);
      if (opened?.key !== key) {
        const git = await source.gitWith(topic.commit);
        const codebase = await openCodebase(modelDoor(exclude, runtime.secrets), git, topic);
        for (const message of codebase.warnings) asking.report({ kind: "warning", message });
        opened = { key, codebase };
      }
      return opened.codebase;
    },
  };
}
