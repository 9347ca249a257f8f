import type { Git } from "../../adapters/git/git.ts";
import { type LoggedCommit, pathsBetween } from "../../adapters/git/history.ts";
import { readFolder } from "../../adapters/git/repo.ts";
import type { Files } from "../../engine/branch.ts";
import { messageOf, UsageProblem } from "../../engine/errors.ts";
import { changedSinceSeal, LOG_FILE, readSession, type Session, STATUS_FILE } from "../../engine/session.ts";
import { AUDIT, branchOf, CONTEXT, folderOf, INHERITED } from "../../protocols/planning/files.ts";
import { FOLDER_RULES } from "../../protocols/planning/pages.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import type { State } from "../../protocols/planning/state.ts";
import { whereIs } from "./archive.ts";
import { pullRefOf, type Trail, trailOf } from "./trail.ts";

interface Fault {
  commit: string;
  subject: string;
  problem: string;
}

export interface Verification {
  session: string;
  sound: boolean;
  /** A check that could not be made has no faults, and is not `made`. */
  checks: { name: "log" | "files" | "pass" | "folder"; made: boolean; faults: Fault[] }[];
  commits: number;
  /** After a squash: the command that brings in the missing commits. */
  fetch: string | null;
}

/** A commit, with the session's files after it, and the names of those that it changed. */
interface Version extends LoggedCommit {
  files: Files;
  changed: string[];
}

const fault = ({ sha, subject }: LoggedCommit, problem: string): Fault => ({ commit: sha, subject, problem });

/** Checks a session's record against git history alone. */
export async function verifyRecord(git: Git, id: string): Promise<Verification> {
  if ((await git.run(["rev-parse", "--is-shallow-repository"])) === "true") {
    throw new UsageProblem(
      'This clone is shallow, so its history cannot be checked. Run "git fetch --unshallow".',
    );
  }
  const where = await whereIs(git, planning, id);
  const head = sessionIn({ sha: where, files: await readFolder(git, where, folderOf(id)) });
  const trail = await trailOf(git, id, where, typeof head === "string" ? "HEAD" : head.state.base.ref);
  const versions = await versionsOf(git, id, [...trail.commits, ...trail.since]);
  const whole = trail.commits.length > 0;
  const checks: Verification["checks"] = [
    { name: "log", made: whole, faults: logFaults(versions) },
    {
      name: "files",
      made: whole,
      faults: await ownershipFaults(git, id, versions.slice(0, trail.commits.length)),
    },
    { name: "pass", made: true, faults: passFaults(versions, whole) },
    { name: "folder", made: trail.span !== undefined, faults: await outsideFaults(git, id, trail) },
  ];
  const pullRef = pullRefOf(trail.landed);
  const refspec = pullRef ? `${pullRef}:${pullRef}` : `refs/pull/<number>/head:${branchOf(id)}`;
  return {
    session: id,
    sound: checks.every(({ faults }) => faults.length === 0),
    checks,
    commits: trail.commits.length,
    fetch: whole ? null : `git fetch origin ${refspec}`,
  };
}

async function versionsOf(git: Git, id: string, commits: readonly LoggedCommit[]): Promise<Version[]> {
  const versions: Version[] = [];
  for (const commit of commits) {
    const before = versions.at(-1)?.files ?? new Map<string, string>();
    const files = await readFolder(git, commit.sha, folderOf(id));
    const changed = [...new Set([...before.keys(), ...files.keys()])].filter(
      (name) => before.get(name) !== files.get(name),
    );
    versions.push({ ...commit, files, changed });
  }
  if (versions.length === 0)
    throw new UsageProblem(`No commit adds ${folderOf(id)}/${STATUS_FILE}, so there is no record to check.`);
  return versions;
}

function logFaults(versions: readonly Version[]): Fault[] {
  const logOf = (version: Version | undefined): string => version?.files.get(LOG_FILE) ?? "";
  return versions.flatMap((version, index) => {
    if (!logOf(version).startsWith(logOf(versions[index - 1])))
      return fault(version, `It rewrote or cut ${LOG_FILE}.`);
    const forged = index > 0 && !version.step && version.changed.includes(LOG_FILE);
    return forged ? fault(version, `It added to ${LOG_FILE}, but is no step of the session.`) : [];
  });
}

/** Commands and failures write no file of their own. */
function mayWrite(version: Version, file: string): boolean {
  const { step, files, changed } = version;
  if (!files.has(file)) return planning.route.mayDelete(step, file);
  // An audit may correct the plan, but only beside the report that lists its corrections.
  if (step.startsWith("audit-") && !changed.includes(AUDIT)) return false;
  return step === "brief"
    ? file === CONTEXT || Object.hasOwn(FOLDER_RULES, file) || (INHERITED.test(file) && isSequel(version))
    : planning.route.filesOf(step).includes(file);
}

function isSequel(version: Version): boolean {
  const session = sessionIn(version);
  return typeof session === "object" && session.state.inherits.length > 0;
}

async function ownershipFaults(git: Git, id: string, versions: readonly Version[]): Promise<Fault[]> {
  const faults: Fault[] = [];
  const prefix = `${folderOf(id)}/`;
  for (const version of versions.filter(({ step }) => step)) {
    const foreign = (await pathsBetween(git, `${version.sha}^`, version.sha)).filter((path) => {
      const name = path.slice(prefix.length);
      const own = name === STATUS_FILE || name === LOG_FILE || mayWrite(version, name);
      return !path.startsWith(prefix) || !own;
    });
    if (foreign.length > 0)
      faults.push(fault(version, `Step ${version.step} may not write ${foreign.join(", ")}.`));
  }
  return faults;
}

/** Where the audit's own commit is at hand, the plan is held against that, and not against digests that could be edited with it. */
function passFaults(versions: readonly Version[], whole: boolean): Fault[] {
  const now = versions.at(-1);
  if (!now) return [];
  const audit = whole ? versions.findLast(({ step }) => step.startsWith("audit-")) : versions[0];
  const [current, audited] = [now, audit ?? now].map(sessionIn);
  const lastToChange = (name: string): Version =>
    versions.findLast(({ changed }) => changed.includes(name)) ?? now;
  if (typeof current !== "object") return [fault(lastToChange(STATUS_FILE), current ?? "")];
  const passed = ({ state }: Session<State>): boolean =>
    state.phase === "passed" && state.audit?.verdict === "PASS";
  if (!passed(current))
    return [fault(now, `The session has no PASS: its phase is "${current.state.phase}".`)];
  if (!audit || typeof audited !== "object" || !passed(audited)) {
    return [fault(lastToChange(STATUS_FILE), `${STATUS_FILE} claims a PASS that no audit gave.`)];
  }
  return changedSinceSeal({ ...audited, files: now.files }).map((name) =>
    fault(lastToChange(name), `It changed ${name}, and the PASS does not cover that.`),
  );
}

async function outsideFaults(git: Git, id: string, { span, commits, landed }: Trail): Promise<Fault[]> {
  if (!span) return [];
  let outside = (await pathsBetween(git, span.from, span.to)).filter(
    (path) => !path.startsWith(`${folderOf(id)}/`),
  );
  const faults: Fault[] = [];
  for (const commit of [...commits.toReversed(), ...(landed ? [landed] : [])]) {
    if (outside.length === 0) break;
    const touched = new Set(await pathsBetween(git, `${commit.sha}^`, commit.sha));
    const own = outside.filter((path) => touched.has(path));
    if (own.length > 0)
      faults.push(fault(commit, `It changed ${own.slice(0, 10).join(", ")}, outside the session's folder.`));
    outside = outside.filter((path) => !touched.has(path));
  }
  return faults;
}

/** The session, or why it cannot be read. */
function sessionIn(version: { sha: string; files: Files }): Session<State> | string {
  try {
    return readSession(version, planning) ?? "The session's folder is gone.";
  } catch (error) {
    return messageOf(error);
  }
}
