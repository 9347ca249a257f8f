import { isBot } from "../state/access.ts";
import type { Repository, Site } from "../state/model.ts";
import type { Shape } from "./shape.ts";

export const apiUrl = (repo: Repository) => `${repo.site.url}${repo.site.apiRoot}/repos/${repo.fullName}`;
export const webUrl = (repo: Repository) => `${repo.site.url}/${repo.fullName}`;

export function userJson(site: Site, login: string) {
  const id = site.idOf(`user ${login}`);
  return {
    login,
    id,
    node_id: `U_${id}`,
    type: isBot(login) ? "Bot" : "User",
    html_url: `${site.url}/${login}`,
    site_admin: false,
  } satisfies Shape<"simple-user">;
}

/** A relationship, not a permission: a collaborator who may only read has it too. */
export function association(repo: Repository, login: string) {
  if (login === repo.owner) return "OWNER";
  if (repo.settings.privateMembers?.includes(login)) return "NONE";
  return Object.hasOwn(repo.collaborators, login) ? "COLLABORATOR" : "NONE";
}

/** As it is embedded in pull requests and webhook payloads. */
export function repositoryJson(repo: Repository) {
  return {
    id: repo.id,
    node_id: `R_${repo.id}`,
    name: repo.name,
    full_name: repo.fullName,
    owner: userJson(repo.site, repo.owner),
    private: false,
    fork: false,
    archived: false,
    url: apiUrl(repo),
    html_url: webUrl(repo),
    clone_url: `${webUrl(repo)}.git`,
    default_branch: repo.defaultBranch,
  } satisfies Shape<"repository">;
}

export function fullRepositoryJson(repo: Repository): Shape<"full-repository"> {
  const { mergeMethods, deleteBranchOnMerge } = repo.settings;
  return {
    ...repositoryJson(repo),
    allow_merge_commit: mergeMethods.includes("merge"),
    allow_squash_merge: mergeMethods.includes("squash"),
    allow_rebase_merge: mergeMethods.includes("rebase"),
    delete_branch_on_merge: deleteBranchOnMerge,
  };
}
