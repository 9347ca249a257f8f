import { obstacleTo } from "../../adapters/github/new-branch.ts";
import type { Repository } from "../../adapters/github/repository.ts";
import { mergeMethods, protectionOf, type Rule, rulesOn } from "../../adapters/github/rules.ts";
import type { Config } from "../../config/config.ts";
import { PROTOCOLS } from "../../protocols/index.ts";
import { branchOf } from "../../protocols/planning/files.ts";
import { type Finding, ok, problem, unchecked, warning } from "./finding.ts";

/** We never delete or rewrite a branch, and GitHub signs our commits. Merge methods are checked apart. */
const HARMLESS = [
  "deletion",
  "non_fast_forward",
  "required_signatures",
  "required_linear_history",
  "copilot_code_review",
];
/** These refuse a commit that is made straight to a branch, as each step's is. */
const BARRING = [
  "creation",
  "update",
  "pull_request",
  "required_status_checks",
  "merge_queue",
  "workflows",
  "required_deployments",
];

export async function ruleFindings(
  repository: Repository,
  base: string,
  config: Config,
  usesAction: boolean,
): Promise<Finding[]> {
  const rulesets = await rulesOn(repository, base);
  const classic = await protectionOf(repository, base);
  const rules = [...(rulesets ?? []), ...classic.rules];
  const page = `${(await repository.about()).htmlUrl}/settings`;

  const holds = [...new Set(rules.flatMap(holdsOf))].map((text) => warning("rules", `${base} ${text}`));
  const findings = [
    ...holds,
    ...gateFindings(base, rules, config, usesAction),
    ...methodFindings(base, await mergeMethods(repository, rules)),
    ...branchFindings((await rulesOn(repository, branchOf("1"))) ?? []),
  ];
  for (const protocol of PROTOCOLS) {
    const obstacle = await obstacleTo(repository, protocol.branchOf("*"));
    if (obstacle) findings.push(problem("rules", obstacle));
  }
  if (!rulesets)
    findings.push(unchecked("rules", `The token may not read rulesets. See them at ${page}/rules`));
  if (!classic.whole) {
    findings.push(
      unchecked(
        "rules",
        `${base} has branch protection, all of which only an administrator's token can read. See it at ${page}/branches`,
      ),
    );
  }
  return findings.length > 0 ? findings : [ok("rules", `No rule on ${base} would hold a plan's merge.`)];
}

const isOurs = (context: string): boolean => context.startsWith("plan-council/");

function checksIn(rule: Rule): string[] {
  if (rule.type !== "required_status_checks") return [];
  return rule.parameters?.required_status_checks.map(({ context }) => context) ?? [];
}

function holdsOf(rule: Rule): string[] {
  const when = (applies: unknown, text: string): string[] => (applies ? [text] : []);
  switch (rule.type) {
    case "pull_request": {
      const asks = rule.parameters;
      return [
        ...when(
          asks?.required_approving_review_count || asks?.require_last_push_approval,
          "requires approval, so a plan that passes will wait. Approve its pull request, and merge it.",
        ),
        ...when(
          asks?.require_code_owner_review,
          'requires a code owner\'s review. If CODEOWNERS covers .plans/, end that file with the line "/.plans/", or approve each plan.',
        ),
        ...when(
          asks?.required_review_thread_resolution,
          "requires resolved conversations. Those of closed objections are resolved for you; resolve any other by hand.",
        ),
      ];
    }
    case "required_status_checks": {
      const others = checksIn(rule).filter((context) => !isOurs(context));
      return [
        ...when(
          others.length > 0,
          `requires ${others.join(", ")}, so a plan will wait for that. Do not skip it for .plans/. With the workflow's own token it runs only once a person approves the run; pass an App's token as github-token to spare that.`,
        ),
        ...when(
          rule.parameters?.strict_required_status_checks_policy && checksIn(rule).length > 0,
          'requires a branch to be up to date. If it moves during a session, choose "Update branch" and comment /plan resume.',
        ),
      ];
    }
    case "merge_queue":
      return [
        "has a merge queue, which the workflow's own token cannot use. With the Action, pass an App's token as github-token, or add each plan to the queue by hand.",
      ];
    case "update":
      return ["may be changed only by some. Have one of them merge each plan."];
    default:
      return when(
        ![...HARMLESS, "creation"].includes(rule.type),
        `has the rule ${rule.type}, which may hold a merge. If it does, the pull request says so; merge it by hand.`,
      );
  }
}

/** A required status that nobody reports blocks every other pull request. */
function gateFindings(base: string, rules: readonly Rule[], config: Config, usesAction: boolean): Finding[] {
  const required = [...new Set(rules.flatMap(checksIn).filter(isOurs))];
  if (required.length === 0 || (config.report_on_all_prs && !usesAction)) return [];
  return [
    warning(
      "rules",
      `${base} requires ${required.join(", ")}, which other pull requests will never get. Stop requiring that, or use the App with report_on_all_prs: true.`,
    ),
  ];
}

function methodFindings(base: string, [method]: readonly string[]): Finding[] {
  if (method === "merge") return [];
  const text = method
    ? `${base} takes no merge commit, so a plan is merged by ${method} and its own commits stay at refs/pull/N/head. To keep them in the history, allow merge commits.`
    : `${base} allows no way to merge. Allow one method both in the repository's settings and in its rules.`;
  return [warning("rules", text)];
}

function branchFindings(rules: readonly Rule[]): Finding[] {
  const types = [...new Set(rules.map(({ type }) => type))].filter((type) => !HARMLESS.includes(type));
  if (types.length === 0) return [];
  const barring = types.some((type) => BARRING.includes(type));
  return [
    (barring ? problem : warning)(
      "rules",
      `Rules on ${branchOf("*")} (${types.join(", ")}) ${barring ? "refuse" : "may refuse"} a session's commits, unless its token may bypass them. Exclude plan/* and council/* from that ruleset.`,
    ),
  ];
}
