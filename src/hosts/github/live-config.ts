import type { Repository } from "../../adapters/github/repository.ts";
import { type Config, ConfigProblem, loadConfig, loadExclude } from "../../config/config.ts";

/** A broken config is returned, not thrown, since it is to be reported only to someone who may act on it. */
export function configOf(repository: Repository): Promise<Config | ConfigProblem> {
  return loadConfig((path) => repository.read(path)).catch((error: unknown) => {
    if (error instanceof ConfigProblem) return error;
    throw error;
  });
}

/** The `exclude` of the branch that a pull request is for, where that is not the config's own. */
export async function excludeOn(repository: Repository, branch: string): Promise<string[]> {
  const { defaultBranch } = await repository.about();
  return branch === defaultBranch ? [] : loadExclude((path) => repository.read(path, branch), branch);
}

/** The config as it stands now. What a maintainer pushes to `exclude` or `merge` binds a session that is running. */
export class LiveConfig {
  config: Config | ConfigProblem;
  readonly #repository: Repository;
  #readAt: string | undefined;

  constructor(repository: Repository, config: Config) {
    this.#repository = repository;
    this.config = config;
  }

  /** `known` spares a request, if it is the default branch. */
  async refresh(known?: { ref: string; tip: string | undefined }): Promise<void> {
    const { defaultBranch } = await this.#repository.about();
    const tip = known?.ref === defaultBranch ? known.tip : await this.#repository.headOf(defaultBranch);
    if (tip !== this.#readAt) this.config = await configOf(this.#repository);
    this.#readAt = tip;
  }

  exclude(): string[] {
    if (this.config instanceof ConfigProblem) throw this.config;
    return this.config.exclude;
  }
}
