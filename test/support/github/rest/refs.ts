import { z } from "zod";
import { attempt } from "../git/bare.ts";
import { apiUrl } from "../json/repository.ts";
import type { Shape } from "../json/shape.ts";
import { found, Refusal } from "../refusal.ts";
import { lags } from "../state/lag.ts";
import type { Repository } from "../state/model.ts";
import { followBranches } from "../state/pulls.ts";
import { created, input, ok, route } from "./route.ts";

export const refRoutes = [
  route("git.getRef", "GET /git/ref/{name}", ({ repo, name }) => {
    refuseIfEmpty(repo);
    return ok(refJson(repo, `refs/${name}`, found(repo.git.ref(`refs/${name}`))));
  }),

  // The one list that GitHub does not split into pages.
  route("git.listMatchingRefs", "GET /git/matching-refs/{name}", ({ repo, name }) => {
    refuseIfEmpty(repo);
    const lines = repo.git.run("for-each-ref", "--format=%(refname) %(objectname)").split("\n");
    const matching = lines.filter((line) => line.startsWith(`refs/${name}`)).map((line) => line.split(" "));
    return ok(matching.map(([ref = "", sha = ""]) => refJson(repo, ref, sha)));
  }),

  route("git.getTree", "GET /git/trees/{name}", ({ repo, name }) => {
    const sha = found(repo.git.resolve(name));
    const entries = repo.git.remember("ls-tree", "-z", sha).matchAll(/(\d+) (\w+) (\w+)\t([^\0]*)/g);
    const tree = [...entries].map(([, mode, type, sha, path]) => ({ mode, type, sha, path }));
    return ok({ sha, tree, truncated: false } satisfies Shape<"git-tree">);
  }),

  route("git.createRef", "POST /git/refs", (call) => {
    const { repo } = call;
    const { ref, sha } = input(call, z.object({ ref: z.string(), sha: z.string().length(40) }));
    refuseIfEmpty(repo);
    if (!/^refs\/.+\/./.test(ref)) {
      throw new Refusal(422, "Reference name must start with 'refs/' and have at least two slashes.");
    }
    if (repo.git.ref(ref)) throw new Refusal(422, "Reference already exists");
    if (!repo.git.resolve(sha)) throw new Refusal(422, "Object does not exist");
    // GitHub says no more than this, whether a rule or another branch is in the way, or nothing at all.
    const restricted = Object.entries(repo.settings.listedRules ?? {}).some(
      ([start, rules]) =>
        ref.startsWith(`refs/heads/${start}`) && rules.some(({ type }) => type === "creation"),
    );
    if (
      restricted ||
      lags(repo, `create ${ref}`) ||
      ref.startsWith("refs/pull/") ||
      attempt(() => repo.git.run("update-ref", ref, sha, "")) === undefined
    ) {
      throw new Refusal(422, "Reference update failed");
    }
    return created(refJson(repo, ref, sha));
  }),

  route("git.deleteRef", "DELETE /git/refs/{name}", ({ repo, name }) => {
    if (!repo.git.ref(`refs/${name}`)) throw new Refusal(422, "Reference does not exist");
    repo.git.run("update-ref", "-d", `refs/${name}`);
    followBranches(repo);
    return { status: 204 };
  }),
];

function refuseIfEmpty(repo: Repository): void {
  if (!repo.git.branch(repo.defaultBranch)) throw new Refusal(409, "Git Repository is empty.");
}

function refJson(repo: Repository, ref: string, sha: string): Shape<"git-ref"> {
  return {
    ref,
    node_id: `REF_${repo.id}_${ref}`,
    url: `${apiUrl(repo)}/git/${ref}`,
    object: { type: "commit", sha, url: `${apiUrl(repo)}/git/commits/${sha}` },
  };
}
