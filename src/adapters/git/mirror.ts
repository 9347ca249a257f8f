import { resolve } from "node:path";
import PQueue from "p-queue";
import { Problem } from "../../engine/errors.ts";
import type { Clock } from "../../engine/ports.ts";
import { systemClock } from "../clock.ts";
import { type Git, isSha, openGit } from "./git.ts";
import { FETCH_TIMEOUT_MS, GitFailure, run } from "./process.ts";

const TRIES = 4;

/** What another try will not change. Git has no codes, and a connection can fail in many more words. */
const REFUSED = /not our ref|not found|could not read Username|Authentication failed|returned error: 30\d/i;

export interface MirrorOptions {
  dir: string;
  url: string;
  /** Asked at each fetch, because an installation's token expires. */
  token: () => Promise<string>;
  clock?: Clock;
}

export interface Mirror {
  git: Git;
  /** Brings in one commit and its files, without its history. */
  fetch(commit: string): Promise<void>;
}

/** A bare repository at `dir`, made if absent, that holds single commits of the one at `url`. */
export async function openMirror({ dir, url, token, clock = systemClock }: MirrorOptions): Promise<Mirror> {
  // Harmless on an existing mirror, and it completes one that a crash left half made.
  await run(".", ["init", "--quiet", "--bare", "--template=", "--object-format=sha1", resolve(dir)]);
  const git = await openGit(dir);
  // Two shallow fetches at once would fight over git's lock.
  const queue = new PQueue({ concurrency: 1 });

  return {
    git,
    async fetch(commit) {
      if (!isSha(commit))
        throw new Problem(`Cannot fetch ${JSON.stringify(commit)}: give a full commit sha.`);
      await queue.add(async () => {
        if (await isComplete(git, commit)) return;
        for (let tried = 1; ; tried++) {
          const failure = await download(git, url, commit, await token());
          if (!failure) return;
          if (!failure.mayPass || tried === TRIES) {
            throw new Problem(
              `Could not fetch ${commit} from ${url}: ${failure.reason}\n` +
                "Check that the commit exists and that the token may read the repository's contents, then try again.",
            );
          }
          await clock.sleep(1_000 * tried, new AbortController().signal);
        }
      });
    },
  };
}

/** An interrupted fetch can leave a commit without its files, so finding the commit is not enough. */
async function isComplete(git: Git, commit: string): Promise<boolean> {
  try {
    await git.run(["rev-list", "--quiet", "--objects", "--no-walk", `${commit}^{commit}`, "--"]);
    return true;
  } catch (error) {
    if (error instanceof GitFailure) return false;
    throw error;
  }
}

async function download(
  git: Git,
  url: string,
  commit: string,
  token: string,
): Promise<{ reason: string; mayPass: boolean } | undefined> {
  const basic = Buffer.from(`x-access-token:${token}`).toString("base64");
  const flags = ["--quiet", "--depth=1", "--no-tags", "--no-auto-gc", "--no-recurse-submodules"];
  try {
    // The ref lets the next fetch tell the server what we have, and receive only the difference.
    await git.run(["fetch", ...flags, "--", url, `${commit}:refs/commits/${commit}`], {
      env: fetchEnv(url, basic),
      timeoutMs: FETCH_TIMEOUT_MS,
    });
    return undefined;
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    // Git repeats what the server says, and a server may repeat what it was sent.
    const reason = [basic, token]
      .filter((secret) => secret !== "")
      .reduce((text, secret) => text.replaceAll(secret, "***"), error.reason);
    return { reason, mayPass: !error.timedOut && !REFUSED.test(reason) };
  }
}

function fetchEnv(url: string, basic: string): Record<string, string> {
  const config = [
    // An empty value drops those that came before it from the user's config.
    ["credential.helper", ""],
    [`http.${url}.extraHeader`, ""],
    [`http.${url}.extraHeader`, `Authorization: Basic ${basic}`],
    // After a redirect git would send the header to the new address.
    [`http.${url}.followRedirects`, "false"],
    [`http.${url}.lowSpeedLimit`, "1"],
    [`http.${url}.lowSpeedTime`, "60"],
    // The longest match wins, so this undoes a user's rule that rewrites the host to SSH.
    [`url.${url}.insteadOf`, url],
    // Only version 2 serves a commit that is not the tip of a ref.
    ["protocol.version", "2"],
    // Many an old repository fails these checks, which guard a checkout, and we make none.
    ["fetch.fsckObjects", "false"],
  ] as const;
  // The user's environment may hold settings of this kind too, and ours go after them.
  const given = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const env: Record<string, string> = {
    GIT_CONFIG_COUNT: String(given + config.length),
    GIT_ASKPASS: "",
    // Traces can record headers, settings and variables.
    GIT_TRACE_REDACT: "1",
    GIT_TRACE2: "0",
    GIT_TRACE2_EVENT: "0",
    GIT_TRACE2_PERF: "0",
  };
  for (const [index, [key, value]] of config.entries()) {
    env[`GIT_CONFIG_KEY_${given + index}`] = key;
    env[`GIT_CONFIG_VALUE_${given + index}`] = value;
  }
  return env;
}
