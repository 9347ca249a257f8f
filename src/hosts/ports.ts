import type { Git } from "../adapters/git/git.ts";
import { loadTemplates } from "../adapters/templates.ts";
import type { Config } from "../config/config.ts";
import { modelDoor } from "../context/door.ts";
import type { Ports, Progress } from "../engine/ports.ts";
import type { Repo } from "../engine/repo.ts";
import type { Terms } from "../protocols/planning/steps/brief.ts";
import { scrubber } from "../text/index.ts";
import { type Models, modelsFor } from "./models.ts";

/** What a door provides, whichever door it is. */
export interface Runtime extends Pick<Ports, "clock" | "signal"> {
  report(progress: Progress, session?: string): void;
  /** Asked for only once there is work to do, so that a missing key is reported to whoever wanted it. */
  model(): Models;
  /** Credentials and folders of this machine, which must never be committed. */
  secrets: string[];
  roots: string[];
}

export const templates = loadTemplates();

export function portsFor(
  { model, clock, report, signal, secrets, roots }: Runtime,
  config: Config,
  own: Pick<Ports, "session" | "branch" | "forum">,
  source: { exclude(): string[]; gitWith(commit: string): Promise<Git> },
): Ports {
  const chosen = modelsFor(model(), config);
  let opened: { key: string; repo: Repo } | undefined;
  const warn = (message: string): void => report({ kind: "warning", message }, own.session);
  chosen.warnings.forEach(warn);
  return {
    ...own,
    model: modelDoor(config, secrets).model(chosen.model),
    async repoAt(commit, hidden) {
      const exclude = source.exclude();
      const key = JSON.stringify([commit, exclude]);
      if (opened?.key === key) return opened.repo;
      const { repo, warnings } = await modelDoor({ exclude }, secrets).open(
        await source.gitWith(commit),
        commit,
        hidden,
      );
      warnings.forEach(warn);
      opened = { key, repo };
      return repo;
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

export function termsOf(
  config: Config,
  given?: readonly string[],
): Pick<Terms, "seats" | "maxRounds" | "maxAudits"> {
  return {
    seats: { given, usual: config.specialists, custom: config.custom_specialists },
    maxRounds: config.max_rounds,
    maxAudits: config.max_audits,
  };
}
