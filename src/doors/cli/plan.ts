import { toList } from "../../config/config.ts";
import { UsageProblem } from "../../engine/errors.ts";
import { openLocal } from "../../hosts/local/host.ts";
import { planLocally } from "../../hosts/local/local-plan.ts";
import { preview } from "../../hosts/local/preview.ts";
import type { Report } from "../../protocols/planning/report.ts";
import { capsFrom } from "../models/caps.ts";
import { briefFrom } from "./brief.ts";
import { planIssue } from "./issue.ts";
import {
  EXIT,
  exitCodeOf,
  print,
  type RepoOptions,
  type Terminal,
  whereFlags,
  withRuntime,
} from "./terminal.ts";

interface PlanOptions extends RepoOptions {
  file?: string;
  base?: string;
  id?: string;
  specialists?: string;
  dryRun?: boolean;
  issue?: string;
  again?: boolean;
}

export async function plan(
  terminal: Terminal,
  typed: string | undefined,
  options: PlanOptions,
): Promise<number> {
  if (options.issue !== undefined) {
    if (typed !== undefined) throw new UsageProblem("Give the brief or --issue, not both.");
    return planIssue(terminal, options.issue, options);
  }
  if (options.again) throw new UsageProblem("--again goes with --issue. Leave it out, or name the issue.");
  const request = {
    brief: await briefFrom(terminal, typed, options.file),
    base: options.base,
    id: options.id,
    specialists: options.specialists === undefined ? undefined : toList(options.specialists),
  };
  const local = await openLocal(options.repo);
  if (options.dryRun) {
    print(terminal, options.json, "planning/preview", await preview(local, request, capsFrom(terminal.env)));
    return EXIT.passed;
  }
  return conclude(
    terminal,
    await withRuntime(terminal, (runtime) => planLocally(local, request, runtime)),
    options,
  );
}

export function conclude(terminal: Terminal, report: Report, options: RepoOptions): number {
  print(terminal, options.json, "planning/report", report, { ...whereFlags(options), where: report.branch });
  return exitCodeOf(report.situation);
}
