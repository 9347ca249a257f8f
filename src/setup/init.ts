import { lstat, mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Git } from "../adapters/git/git.ts";
import { createLabel, hasLabel } from "../adapters/github/issues.ts";
import { actionsMayOpenPulls } from "../adapters/github/permissions.ts";
import type { Repository } from "../adapters/github/repository.ts";
import { starter } from "../adapters/templates.ts";
import { CONFIG_PATHS, loadConfig } from "../config/config.ts";
import { Problem, UsageProblem } from "../engine/errors.ts";
import { readLocal } from "../hosts/local/clone.ts";
import { ownAction, PLACEHOLDER, WORKFLOW_PATHS, workflowText } from "./workflow.ts";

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

/** Writes what is missing, here and on GitHub, and of what is there changes only our own placeholder. */
export async function setUp(
  git: Git,
  asked: string | undefined,
  repository: Repository | undefined,
): Promise<Setup> {
  if (git.dir === git.gitDir)
    throw new UsageProblem("This repository has no work tree. Run init in a clone.");
  const uses = asked ?? ownAction();
  if (uses !== undefined && !/^[\w-]+\/[\w./-]+@[\w./-]+$/.test(uses))
    throw new UsageProblem("--uses must look like owner/repo@ref, where ref is a branch, a tag or a commit.");

  const config = await loadConfig((path) => readUnlessDangling(git, path));
  const workflow = await writeUnlessThere(git.dir, WORKFLOW_PATHS, workflowText(config.label, uses));
  if (uses !== undefined) workflow.written ||= await fillIn(git.dir, workflow.path, uses);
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

/** Puts `uses` where an earlier run left the placeholder. False if there is none. */
async function fillIn(dir: string, path: string, uses: string): Promise<boolean> {
  const file = join(dir, path);
  if (!(await lstat(file)).isFile()) return false;
  // Latin-1 gives every byte back as it was.
  const text = await readFile(file, "latin1").catch(cannotWrite(path));
  const filled = text.replace(new RegExp(`(?<=uses: +["']?)${PLACEHOLDER}/[^\\s"']+`, "g"), uses);
  if (filled !== text) await writeFile(file, filled, "latin1").catch(cannotWrite(path));
  return filled !== text;
}

function cannotWrite(path: string): (error: NodeJS.ErrnoException) => never {
  return ({ code }) => {
    throw new UsageProblem(
      `Cannot write ${path} (${code}). Make ${dirname(path)} a folder that you may write to.`,
    );
  };
}

/** `paths` are the spellings of one file, the usual one first. */
async function writeUnlessThere(dir: string, paths: readonly string[], text: string): Promise<Written> {
  for (const path of paths) {
    if (await lstat(join(dir, path)).catch(() => undefined)) return { path, written: false };
  }
  const [path = ""] = paths;
  await mkdir(dirname(join(dir, path)), { recursive: true })
    .then(() => writeFile(join(dir, path), text, { flag: "wx" }))
    .catch(cannotWrite(path));
  return { path, written: true };
}
