import { isDeepStrictEqual } from "node:util";
import { type Git, openGit } from "../../adapters/git/git.ts";
import { GitHub, type RepoName } from "../../adapters/github/client.ts";
import { tokenOf } from "../../adapters/github/handing.ts";
import { Repository } from "../../adapters/github/repository.ts";
import { CONFIG_PATHS, Config, loadConfig, type ReadFile } from "../../config/config.ts";
import { modelDoor } from "../../context/door.ts";
import { excludeAt } from "../../hosts/codebase.ts";
import { baseOf, type GitHubRuntime } from "../../hosts/github/host.ts";
import { configOf } from "../../hosts/github/live-config.ts";
import { configSource, baseOf as localBase, readLocal } from "../../hosts/local/clone.ts";
import type { Runtime } from "../../hosts/ports.ts";
import { scrubber } from "../../text/index.ts";
import { readWorkflow, WORKFLOW_PATHS, type Workflow } from "../workflow.ts";
import { labelFinding, tokenFindings } from "./access.ts";
import { CHECKS, type Check, type Finding, Findings, ok, warning } from "./finding.ts";
import { gitVersion } from "./git.ts";
import { handoffFindings } from "./handoff.ts";
import { modelFindings } from "./models.ts";
import { ruleFindings } from "./rules.ts";
import { workflowFindings } from "./workflow.ts";

export type Diagnosis = { findings: Finding[] } & Record<"problems" | "warnings" | "unchecked", number>;

/** A repository's two files. Either is undefined where it could not be read. */
interface Files {
  config: Config | undefined;
  workflow: (Workflow & { path: string }) | undefined;
}

const OF_FILES: Check[] = ["config", "workflow", "model"];
const OF_GITHUB: Check[] = ["token", "actions", "label", "rules"];
const CONFIG_FIRST = "It depends on the config. Mend that first.";

/** Checks a clone. `githubOf` finds its repository on GitHub, or says what that would take. */
export async function examineClone(
  dir: string,
  runtime: Runtime,
  githubOf: (git: Git) => Promise<Repository | string>,
): Promise<Diagnosis> {
  const findings = new Findings();
  const version = await findings.attempt("git", gitVersion);
  const git = version && (await findings.attempt("git", () => openGit(dir)));
  if (!git) {
    findings.skip([...OF_FILES, ...OF_GITHUB], "It needs git and a repository.");
    return diagnosisOf(findings, runtime);
  }
  const github = await githubOf(git);
  const { read: readConfig } = await configSource(git);
  const read: ReadFile = (path) => (CONFIG_PATHS.includes(path) ? readConfig(path) : readLocal(git, path));
  const files = await examineFiles(findings, read, WORKFLOW_PATHS, runtime);
  await findings.check("git", async () => {
    const { ref, commit } = await localBase({ git, config: files.config ?? Config.parse({}) }, undefined);
    await examineExclude(findings, git, commit, files, runtime);
    return [ok("git", `Version ${version} can read ${ref}.`)];
  });

  if (typeof github === "string") {
    findings.skip(OF_GITHUB, github);
  } else if (await reach(findings, github, OF_GITHUB)) {
    await findings.check("github", () => unpushed(github, files));
    await examineGitHub(findings, github, files);
  }
  // The token here is not the one that will hand steps over.
  const token = files.workflow?.otherToken === false ? "workflow" : undefined;
  await findings.check("handoff", () => handoffFindings(files.config, async () => token));
  if (files.workflow) {
    findings.skip(
      ["workflow"],
      "Its own secret and token can be tried only on GitHub: Actions > Plan Council > Run workflow.",
    );
  }
  return diagnosisOf(findings, runtime);
}

/** Checks a repository from inside its workflow, as a session there would find it. */
export async function examineRunner(
  name: RepoName,
  workflowPath: string | undefined,
  runtime: GitHubRuntime,
): Promise<Diagnosis> {
  const findings = new Findings();
  const repository = new Repository(new GitHub(runtime.connection, name));
  if (!(await reach(findings, repository, ["git", ...OF_FILES, ...OF_GITHUB])))
    return diagnosisOf(findings, runtime);

  const paths = workflowPath ? [workflowPath] : WORKFLOW_PATHS;
  const files = await examineFiles(findings, (path) => repository.read(path), paths, runtime);
  await findings.check("git", async () => {
    const version = await gitVersion();
    const { ref, commit } = await baseOf({ repository, config: Config.parse({}) });
    const mirror = await runtime.mirrorOf((await repository.about()).cloneUrl);
    // A base that does not exist is reported with the rules.
    const planned = (files.config?.base && (await repository.headOf(files.config.base))) || commit;
    await mirror.fetch(planned);
    await examineExclude(findings, mirror.git, planned, files, runtime);
    return [ok("git", `Version ${version} can fetch ${planned === commit ? ref : files.config?.base}.`)];
  });
  await examineGitHub(findings, repository, files);
  await findings.check("handoff", () => handoffFindings(files.config, () => tokenOf(repository)));
  return diagnosisOf(findings, runtime);
}

async function examineFiles(
  findings: Findings,
  read: ReadFile,
  paths: string[],
  runtime: Runtime,
): Promise<Files> {
  let source: string | undefined;
  const config = await findings.attempt("config", () =>
    loadConfig(async (path) => {
      const text = await read(path);
      if (text !== undefined) source = path;
      return text;
    }),
  );
  if (config)
    findings.add(ok("config", source ? `${source} is valid.` : "There is none, so the defaults apply."));

  const workflow = await findings.attempt("workflow", async () => {
    for (const path of paths) {
      const text = await read(path);
      if (text === undefined) continue;
      const found = readWorkflow(path, text);
      if (found) findings.add(...workflowFindings(path, found, config?.label));
      else
        findings.skip(
          ["workflow"],
          `No step in ${path} looks like Plan Council's. Compare it with the one that init writes.`,
        );
      return found && { ...found, path };
    }
    const none = `There is no ${paths[0]}. The App and the CLI need none; for the Action, run: plan-council init`;
    findings.skip(["workflow"], none);
    return undefined;
  });

  if (config) await findings.check("model", () => modelFindings(runtime, config));
  else findings.skip(["model"], CONFIG_FIRST);
  return { config, workflow };
}

async function examineExclude(
  findings: Findings,
  git: Git,
  commit: string,
  { config }: Files,
  { secrets }: Runtime,
): Promise<void> {
  if (!config) return;
  await findings.check("config", async () => {
    const door = modelDoor(config.exclude, secrets);
    const { warnings } = await door.open(git, commit, await excludeAt(git, commit));
    return warnings.map((text) => warning("config", text));
  });
}

/** Whether the token can read the repository, and that has a commit. If not, `checks` cannot be made. */
async function reach(findings: Findings, repository: Repository, checks: Check[]): Promise<boolean> {
  const { owner, repo } = repository.github.repo;
  const reached = await findings.attempt("github", async () => {
    await repository.requireVisible();
    return baseOf({ repository, config: Config.parse({}) });
  });
  if (reached) findings.add(ok("github", `The token can read ${owner}/${repo}.`));
  else findings.skip(checks, "It needs the repository on GitHub.");
  return reached !== undefined;
}

/** What was checked here says little of GitHub while that has other files. */
async function unpushed(repository: Repository, { config, workflow }: Files): Promise<Finding[]> {
  const { defaultBranch } = await repository.about();
  const differing: string[] = [];
  if (config && !isDeepStrictEqual(config, await configOf(repository))) differing.push("config");
  if (workflow) {
    const text = await repository.read(workflow.path);
    const theirs =
      text && (await new Findings().attempt("workflow", () => readWorkflow(workflow.path, text)));
    if (!theirs || !isDeepStrictEqual({ ...theirs, path: workflow.path }, workflow))
      differing.push("workflow");
  }
  return differing.map((file) =>
    warning(
      "github",
      `The ${file} here is not the one on ${defaultBranch}, which GitHub uses. Push it, or pull.`,
    ),
  );
}

async function examineGitHub(
  findings: Findings,
  repository: Repository,
  { config, workflow }: Files,
): Promise<void> {
  await findings.check("token", () => tokenFindings(repository, workflow));
  if (!config) return findings.skip(["label", "rules"], CONFIG_FIRST);
  const usesAction = workflow !== undefined;
  await findings.check("label", async () => [await labelFinding(repository, config.label, usesAction)]);
  await findings.check("rules", async () =>
    ruleFindings(repository, (await baseOf({ repository, config })).ref, config, usesAction),
  );
}

function diagnosisOf({ all }: Findings, runtime: Runtime): Diagnosis {
  const scrub = scrubber(runtime);
  const count = (state: Finding["state"]): number => all.filter((finding) => finding.state === state).length;
  return {
    problems: count("problem"),
    warnings: count("warning"),
    unchecked: count("unchecked"),
    findings: CHECKS.flatMap((check) => all.filter((finding) => finding.check === check)).map((finding) => ({
      ...finding,
      text: scrub(finding.text),
    })),
  };
}
