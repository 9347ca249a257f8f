import { parse } from "yaml";
import { z } from "zod";
import { PERMISSIONS, type Permission } from "../adapters/github/permissions.ts";
import { starter } from "../adapters/templates.ts";
import { DEFAULT_LABEL } from "../config/config.ts";
import { messageOf, UsageProblem } from "../engine/errors.ts";
import { PACKAGE } from "./package.ts";

const WORKFLOW_PATH = ".github/workflows/plan-council.yml";
export const WORKFLOW_PATHS = [WORKFLOW_PATH, WORKFLOW_PATH.replace(/yml$/, "yaml")];

/** Stands for the account in the template, and in package.json until Plan Council has a home. None can take it. */
export const PLACEHOLDER = "YOUR_ACCOUNT";

/** This version's own Action; undefined while the package names no real repository. */
export function ownAction(): string | undefined {
  const { repository, version } = PACKAGE;
  const address = typeof repository === "string" ? repository : repository.url;
  const name = /([\w-]+\/[\w.-]+?)(\.git)?$/.exec(address)?.[1];
  return name && !name.startsWith(`${PLACEHOLDER}/`) ? `${name}@v${version}` : undefined;
}

const Permissions = z.union([z.string(), z.record(z.string(), z.unknown())]).nullish();
const Step = z.object({ uses: z.string().default(""), with: z.record(z.string(), z.unknown()).nullish() });
const File = z.object({
  on: z.union([
    z.string().transform((event) => [event]),
    z.array(z.string()),
    z.looseObject({}).transform(Object.keys),
  ]),
  permissions: Permissions,
  jobs: z.record(
    z.string(),
    z.object({
      if: z.coerce.string().default(""),
      permissions: Permissions,
      steps: z.array(Step).default([]),
    }),
  ),
});

/** What a workflow says of the job that runs Plan Council. */
export interface Workflow {
  uses: string;
  events: string[];
  condition: string;
  /** It runs with the workflow's own token, to which `permissions` and the repository's Actions settings apply. */
  ownToken: boolean;
  /** It names a secret or a step's output as its token, if only as the first choice. */
  otherToken: boolean;
  lacks: Permission[];
}

/** A string as a workflow's expressions write it. */
export const quoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;

export function workflowText(label: string, uses: string | undefined): string {
  return starter("workflow.yml")
    .replace(quoted(DEFAULT_LABEL), () => quoted(label))
    .replace(/(?<=- uses: )\S+/, (usual) => uses ?? usual);
}

/** Undefined if no step looks like ours. A copy of Plan Council may have any name, so its inputs count too. */
export function readWorkflow(path: string, text: string): Workflow | undefined {
  const { data } = File.safeParse(yamlIn(path, text));
  if (!data) throw new UsageProblem(`${path} is no workflow. Delete it, and run "plan-council init".`);

  for (const job of Object.values(data.jobs)) {
    const step =
      job.steps.find(({ uses }) => /plan-council/i.test(uses)) ??
      job.steps.find((one) =>
        Object.keys(one.with ?? {}).some((input) => /^(anthropic|openai)-/.test(input)),
      );
    if (!step) continue;
    const granted = job.permissions ?? data.permissions;
    const token = String(step.with?.["github-token"] ?? "github.token");
    return {
      uses: step.uses,
      events: data.on,
      condition: job.if,
      ownToken: /\b(github\.token|secrets\.github_token)\b/i.test(token),
      otherToken: /\b(steps|env|secrets)\.(?!github_token\b)/i.test(token),
      lacks: PERMISSIONS.filter((name) =>
        typeof granted === "string" ? granted !== "write-all" : granted?.[name] !== "write",
      ),
    };
  }
  return undefined;
}

function yamlIn(path: string, text: string): unknown {
  try {
    return parse(text, { logLevel: "error" });
  } catch (error) {
    throw new UsageProblem(`${path}: ${messageOf(error).split(":\n")[0]}. Mend the YAML.`);
  }
}
