import { fullRepositoryJson, userJson } from "../json/repository.ts";
import type { Shape } from "../json/shape.ts";
import { Refusal } from "../refusal.ts";
import { mayWrite, permissionOf, roleOf } from "../state/access.ts";
import type { Settings } from "../state/model.ts";
import { requiresPulls } from "../state/rules.ts";
import { page } from "./lists.ts";
import { ok, route } from "./route.ts";

export const repoRoutes = [
  route("repos.get", "GET", ({ repo }) => ok(fullRepositoryJson(repo))),

  route("repos.getBranchRules", "GET /rules/branches/{name}", (call) => {
    const { repo } = call;
    const ruleset = { ruleset_source_type: "Repository", ruleset_source: repo.fullName, ruleset_id: repo.id };
    const { classicProtection, listedRules = {} } = repo.settings;
    const rules = [
      ...(call.name === repo.defaultBranch && !classicProtection ? rulesJson(repo.settings) : []),
      ...Object.entries(listedRules).flatMap(([start, listed]) =>
        call.name.startsWith(start) ? listed : [],
      ),
    ];
    return page(call, rules, (rule) => ({ ...rule, ...ruleset }));
  }),

  route("repos.listCollaborators", "GET /collaborators", (call) => {
    const { repo } = call;
    if (!mayWrite(repo, call.login))
      throw new Refusal(403, "Must have push access to view repository collaborators.");
    const all = [repo.owner, ...Object.keys(repo.collaborators)];
    return page(call, all, (login) => ({
      ...userJson(repo.site, login),
      permissions: { pull: true, push: mayWrite(repo, login) },
    }));
  }),

  route("repos.getCollaboratorPermissionLevel", "GET /collaborators/{name}/permission", (call) => {
    const { repo, name } = call;
    if (!mayWrite(repo, call.login)) {
      throw new Refusal(403, "Must have push access to view collaborator permission.");
    }
    return ok({
      permission: permissionOf(repo, name),
      role_name: roleOf(repo, name),
      user: userJson(repo.site, name),
    } satisfies Shape<"repository-collaborator-permission">);
  }),
];

function rulesJson(settings: Settings): Shape<"repository-rule-detailed">[] {
  const rules: Shape<"repository-rule-detailed">[] = [];
  if (settings.requireLinearHistory) rules.push({ type: "required_linear_history" });
  if (requiresPulls(settings)) {
    const parameters = {
      allowed_merge_methods: settings.ruleMergeMethods ?? ["merge", "squash", "rebase"],
      required_approving_review_count: settings.requiredApprovals,
      required_review_thread_resolution: settings.requireResolvedThreads,
      dismiss_stale_reviews_on_push: false,
      require_code_owner_review: false,
      require_last_push_approval: false,
    } satisfies Shape<"repository-rule-pull-request">["parameters"];
    rules.push({ type: "pull_request", parameters });
  }
  if (settings.requiredStatuses.length > 0) {
    const required_status_checks = settings.requiredStatuses.map((context) => ({ context }));
    const parameters = { required_status_checks, strict_required_status_checks_policy: false };
    rules.push({ type: "required_status_checks", parameters });
  }
  return rules;
}
