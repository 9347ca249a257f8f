import { lstat, mkdir, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Git } from "../adapters/git/git.ts";
import { createLabel, hasLabel } from "../adapters/github/issues.ts";
import { actionsMayOpenPulls } from "../adapters/github/permissions.ts";
import type { Repository } from "../adapters/github/repository.ts";
import { starter } from "../adapters/templates.ts";
import { CONFIG_PATHS, loadConfig } from "../config/config.ts";
import { Problem, UsageProblem } from "../engine/errors.ts";
import { readLocal } from "../hosts/local/clone.ts";
import { PLACEHOLDER, WORKFLOW_PATHS, workflowText } from "./workflow.ts";

interface Written {
  path: string;
  /** False: it was there, and was left as it is. */
  written: boolean;
}

export interface Setup {
  workflow: Written;
  config: Written;
  /** The workflow names no real copy of Plan Council yet. */
  placeholder: boolean;
  label: { name: string; state: "created" | "found" | "left" };
  /** Null where that is not known. */
  actionsMayOpenPulls: boolean | null;
  /** Why GitHub could not do its part. */
  refusal: string | null;
}

/** Writes what is missing, here and on GitHub, and changes nothing that is there. */
export async function setUp(
  git: Git,
  uses: string | undefined,
  repository: Repository | undefined,
): Promise<Setup> {
  if (git.dir === git.gitDir)
    throw new UsageProblem("This repository has no work tree. Run init in a clone.");
  if (uses !== undefined && !/^[\w-]+\/[\w./-]+@[\w./-]+$/.test(uses))
    throw new UsageProblem("--uses must look like owner/repo@ref, where ref is a branch, a tag or a commit.");

  const config = await loadConfig((path) => readUnlessDangling(git, path));
  const workflow = await writeUnlessThere(git.dir, WORKFLOW_PATHS, workflowText(config.label, uses));
  const setup: Setup = {
    workflow,
    config: await writeUnlessThere(git.dir, CONFIG_PATHS, starter("config.yml")),
    placeholder: (await readUnlessDangling(git, workflow.path))?.includes(`${PLACEHOLDER}/`) ?? false,
    label: { name: config.label, state: "left" },
    actionsMayOpenPulls: null,
    refusal: null,
  };
  if (!repository) return setup;
  try {
    await repository.requireVisible();
    const found = await hasLabel(repository, config.label);
    if (!found) await createLabel(repository, config.label);
    setup.label.state = found ? "found" : "created";
    setup.actionsMayOpenPulls = (await actionsMayOpenPulls(repository)) ?? null;
  } catch (error) {
    // The files are written, and the rest can be done by hand.
    if (!(error instanceof Problem)) throw error;
    setup.refusal = error.message;
  }
  return setup;
}

/** Setting up asks no model, so a link whose file is still to come does no harm. */
async function readUnlessDangling(git: Git, path: string): Promise<string | undefined> {
  return (await stat(join(git.dir, path)).catch(() => undefined)) && readLocal(git, path);
}

/** `paths` are the spellings of one file, the usual one first. */
async function writeUnlessThere(dir: string, paths: readonly string[], text: string): Promise<Written> {
  for (const path of paths) {
    if (await lstat(join(dir, path)).catch(() => undefined)) return { path, written: false };
  }
  const [path = ""] = paths;
  await mkdir(dirname(join(dir, path)), { recursive: true })
    .then(() => writeFile(join(dir, path), text, { flag: "wx" }))
    .catch((error: NodeJS.ErrnoException) => {
      throw new UsageProblem(
        `Cannot write ${path} (${error.code}). Make ${dirname(path)} a folder that you may write to.`,
      );
    });
  return { path, written: true };
}
