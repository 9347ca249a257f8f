import type { Branch, Commit } from "../../engine/branch.ts";
import { SessionGone } from "../../engine/errors.ts";
import { signedOff } from "../../text/index.ts";
import { editAt } from "../git/edit.ts";
import type { Mirror } from "../git/mirror.ts";
import { readFolder } from "../git/repo.ts";
import { hasStatus } from "./client.ts";
import { createBranch, dropIfEmpty } from "./new-branch.ts";
import { mergedPull } from "./pull.ts";
import { breaksRule } from "./refusal.ts";
import type { Repository } from "./repository.ts";

/** GitHub signs this commit, and refuses it unless the head is the one that we expect. */
const CREATE_COMMIT = `mutation ($input: CreateCommitOnBranchInput!) {
  createCommitOnBranch(input: $input) { commit { oid } }
}`;

export interface BranchOptions {
  name: string;
  folder: string;
  /** The commit at which a new branch starts. */
  start: string;
  allowedBots?: readonly string[];
  signoff?: boolean;
}

export function githubBranch(repository: Repository, mirror: Mirror, options: BranchOptions): Branch {
  const { github } = repository;
  const { repo } = github;
  const { name, folder, start, allowedBots, signoff } = options;

  async function filesAt(sha: string): ReturnType<typeof readFolder> {
    await mirror.fetch(sha);
    return readFolder(mirror.git, sha, folder);
  }

  /** After an answer was lost: is the head that commit? Its status and log are like no other's. */
  async function landed(parent: string, { files }: Commit): Promise<{ sha: string } | "moved" | undefined> {
    const sha = await repository.headOf(name);
    if (sha === parent) return undefined;
    if (!sha) return "moved";
    const found = await filesAt(sha);
    const same = [...files].every(([path, text]) => (found.get(path) ?? null) === text);
    const parents = (await mirror.git.run(["cat-file", "commit", sha])).match(/^parent \w+$/gm);
    return same && parents?.[0] === `parent ${parent}` ? { sha } : "moved";
  }

  async function write(parent: string, commit: Commit): Promise<{ sha: string } | "moved"> {
    const changes = [...commit.files].map(([path, text]) => ({ path: `${folder}/${path}`, text }));
    const body = signoff ? signedOff(commit.body, await repository.author()) : commit.body;
    const input = {
      branch: { repositoryNameWithOwner: `${repo.owner}/${repo.repo}`, branchName: name },
      expectedHeadOid: parent,
      message: { headline: commit.subject, body },
      fileChanges: {
        additions: changes.flatMap(({ path, text }) =>
          text === null ? [] : { path, contents: Buffer.from(text).toString("base64") },
        ),
        deletions: changes.flatMap(({ path, text }) => (text === null ? { path } : [])),
      },
    };
    try {
      const answer = await github.graphql<{ createCommitOnBranch: { commit: { oid: string } } }>(
        CREATE_COMMIT,
        { input },
      );
      return { sha: answer.createCommitOnBranch.commit.oid };
    } catch (error) {
      // A stale head may be our own doing, if an earlier try landed late.
      if (hasStatus(error, 409)) return (await landed(parent, commit)) ?? "moved";
      throw error;
    }
  }

  async function isDeleted(): Promise<boolean> {
    return !(await repository.headOf(name)) && !(await mergedPull(repository, name));
  }

  return {
    async load(at) {
      // A merged session can still be read when its branch has been deleted.
      const sha = at ?? (await repository.headOf(name)) ?? (await mergedPull(repository, name))?.head;
      if (sha === undefined) return undefined;
      return {
        sha,
        files: await filesAt(sha),
        edit: await editAt(mirror.git, sha, folder, { allowedBots, fetch: mirror.fetch }),
      };
    },

    async commit(commit) {
      const isFirst = commit.parent === undefined;
      if (isFirst) await createBranch(repository, name, start);
      const parent = commit.parent ?? start;
      const send = (): ReturnType<typeof write> =>
        github.once(
          () => write(parent, commit),
          () => landed(parent, commit),
        );
      try {
        return await github.patiently(send, (error) => !breaksRule(error));
      } catch (error) {
        if (!hasStatus(error, 403, 404, 422)) throw error;
        if (isFirst) await dropIfEmpty(repository, name, start);
        else if (await isDeleted()) throw new SessionGone();
        throw error;
      }
    },
  };
}
