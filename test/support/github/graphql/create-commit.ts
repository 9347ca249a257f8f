import type { CreateCommitOnBranchInput } from "@octokit/graphql-schema";
import type { FileChanges } from "../git/commit.ts";
import { entries } from "../git/tree.ts";
import { userJson, webUrl } from "../json/repository.ts";
import { land } from "../state/commits.ts";
import type { Caller, Hub } from "../state/hub.ts";
import { lags } from "../state/lag.ts";
import type { Repository } from "../state/model.ts";
import { requiresPulls } from "../state/rules.ts";
import { Failure, requireWriter, unknownNode, unknownRepository } from "./failure.ts";

type Input = CreateCommitOnBranchInput;

export function createCommitOnBranch({ input }: { input: Input }, { hub, login }: Caller) {
  const { repo, branch } = target(hub, input.branch);
  requireWriter(repo, login, "CreateCommitOnBranch");
  const head = lags(repo, `ref ${branch}`) ? undefined : repo.git.branch(branch);
  if (!head) throw new Failure("NOT_FOUND", `Could not resolve to a Ref with the name '${branch}'.`);
  if (head !== input.expectedHeadOid) {
    const message = `Expected branch to point to "${input.expectedHeadOid}" but it did not.  Pull and try again.`;
    throw new Failure("STALE_DATA", message);
  }
  if (branch === repo.defaultBranch && requiresPulls(repo.settings)) {
    const message = "Repository rule violations found\n\nChanges must be made through a pull request.\n\n";
    throw new Failure("FORBIDDEN", message);
  }
  if (repo.pulls.some((pull) => pull.queued && pull.head === branch)) {
    throw new Failure("UNPROCESSABLE", "Branches that are queued for merging cannot be updated.");
  }
  const { headline, body } = input.message;
  const message = body ? `${headline}\n\n${body}` : headline;
  const { commitPattern } = repo.settings;
  if (commitPattern && !commitPattern.test(message)) {
    const rule = `Commit message must match a given regex pattern: ${commitPattern.source}`;
    throw new Failure("FORBIDDEN", `Repository rule violations found\n\n${rule}\n\n`);
  }
  const files = changes(repo, head, input.fileChanges);
  const email = `${userJson(hub, login).id}+${login}@users.noreply.${new URL(hub.url).hostname}`;
  const oid = land(repo, { ref: `refs/heads/${branch}`, parents: [head], message, by: login, email, files });
  const url = `${webUrl(repo)}/commit/${oid}`;
  const commit = { __typename: "Commit", oid, url, message, messageHeadline: headline };
  return { clientMutationId: input.clientMutationId ?? null, commit, ref: { name: branch, target: commit } };
}

function target(hub: Hub, { id, repositoryNameWithOwner: fullName, branchName }: Input["branch"]) {
  if (id) {
    const [, repoId, branch = ""] = /^REF_(\d+)_refs\/heads\/(.+)$/.exec(id) ?? [];
    const repo = hub.repos.find((repo) => repo.id === Number(repoId));
    if (!repo) throw unknownNode(id);
    return { repo, branch };
  }
  if (!fullName || !branchName) {
    throw new Failure(
      "UNPROCESSABLE",
      "Either id or both repositoryNameWithOwner and branchName are required",
    );
  }
  const repo = hub.repo(fullName);
  if (!repo) throw unknownRepository(fullName);
  return { repo, branch: branchName.replace(/^refs\/heads\//, "") };
}

function changes(repo: Repository, head: string, fileChanges: Input["fileChanges"]): FileChanges {
  const additions = fileChanges?.additions ?? [];
  const deletions = (fileChanges?.deletions ?? []).map(({ path }) => path);
  checkPaths([...deletions, ...additions.map(({ path }) => path)]);
  const present = deletions.length > 0 ? entries(repo.git, head) : [];
  const files: FileChanges = {};
  for (const path of deletions) {
    if (!present.some((entry) => entry.path === path && entry.type !== "tree")) {
      const message = `A path was requested for deletion which does not exist as of commit oid \`${head}\``;
      throw new Failure("UNPROCESSABLE", message);
    }
    files[path] = null;
  }
  for (const { path, contents } of additions) {
    const bytes = Buffer.from(String(contents), "base64");
    if (bytes.toString("base64") !== contents)
      throw new Failure("UNPROCESSABLE", `Invalid Base64 for ${path}`);
    files[path] = bytes;
  }
  return files;
}

function checkPaths(paths: string[]): void {
  if (new Set(paths).size < paths.length) {
    throw new Failure("UNPROCESSABLE", "Paths must be unique across additions and deletions");
  }
  for (const path of paths) {
    if (path.split("/").some((part) => ["", ".", "..", ".git"].includes(part))) {
      throw new Failure("UNPROCESSABLE", `The path \`${path}\` contains a malformed path component`);
    }
    if (path.startsWith(".github/workflows/")) {
      const message = `refusing to allow a GitHub App to create or update workflow \`${path}\` without \`workflows\` permission`;
      throw new Failure("FORBIDDEN", message);
    }
  }
}
