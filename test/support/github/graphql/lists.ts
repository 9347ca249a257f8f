import { commitAt, log } from "../git/history.ts";
import { mergeableState } from "../json/pulls.ts";
import type { Issue, Pull, Repository } from "../state/model.ts";
import { connection } from "./connection.ts";
import { Failure } from "./failure.ts";

type Arguments = Parameters<ReturnType<typeof connection>>[0] & {
  orderBy?: { field: string; direction: string };
  refPrefix?: string;
  states?: string[];
};

function ordered<T extends Issue>(name: string, items: T[], toNode: (item: T) => object) {
  return (args: Arguments) => {
    const key = args.orderBy?.field === "UPDATED_AT" ? "updatedAt" : "createdAt";
    const wanted = items.filter(({ state }) => args.states?.includes(state.toUpperCase()) ?? true);
    const sorted = wanted.toSorted((a, b) => a[key].localeCompare(b[key]));
    return connection(name, args.orderBy?.direction === "DESC" ? sorted.reverse() : sorted, toNode)(args);
  };
}

export const commitsOf = (repo: Repository, pull: Pull) => (args: Arguments) => {
  // A merged pull request keeps its commits, though the base has them now.
  const base = pull.merged ? pull.baseSha : repo.git.branch(pull.base);
  const commits = base ? log(repo.git, base, pull.headSha) : [];
  return connection("commits", commits, ({ message }) => ({ commit: { message } }))(args);
};

/** A repository's lists of issues, pull requests and refs. */
export function listsOf(repo: Repository) {
  const pullNode = (pull: Pull) => ({
    createdAt: pull.createdAt,
    updatedAt: pull.updatedAt,
    headRefName: pull.head,
    headRefOid: pull.headSha,
    isCrossRepository: Boolean(pull.fork),
    closedAt: pull.closedAt,
    isDraft: pull.draft,
    number: pull.number,
    body: pull.body ?? "",
    commits: commitsOf(repo, pull),
    mergeStateStatus: () => mergeableState(repo, pull, pull.state === "open" || null).toUpperCase(),
  });
  const refNode = (prefix: string, [ref = "", sha = ""]: string[]) => ({
    name: ref.slice(prefix.length),
    target: { __typename: "Commit", oid: sha, committedDate: () => commitAt(repo.git, sha).at },
    associatedPullRequests: ordered(
      "associatedPullRequests",
      repo.pulls.filter(({ head, fork }) => !fork && `refs/heads/${head}` === ref),
      pullNode,
    ),
  });
  return {
    issues: ordered("issues", repo.issues, ({ updatedAt }) => ({ updatedAt })),
    pullRequests: ordered("pullRequests", repo.pulls, pullNode),
    ref({ qualifiedName }: { qualifiedName: string }) {
      const lines = repo.git
        .run("for-each-ref", "--format=%(refname) %(objectname)", qualifiedName)
        .split("\n");
      const found = lines.map((line) => line.split(" ")).find(([ref]) => ref === qualifiedName);
      return found ? refNode("refs/heads/", found) : null;
    },
    refs({ refPrefix = "", ...window }: Arguments) {
      if (!/^refs\/.*\/$/.test(refPrefix)) throw new Failure("UNPROCESSABLE", "refPrefix must end with a /");
      const lines = repo.git.run("for-each-ref", "--format=%(refname) %(objectname)", refPrefix).split("\n");
      return connection("refs", lines.filter(Boolean), (line) => refNode(refPrefix, line.split(" ")))(window);
    },
  };
}
