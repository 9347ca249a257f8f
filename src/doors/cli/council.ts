import { UsageProblem } from "../../engine/errors.ts";
import { openLocal } from "../../hosts/local/host.ts";
import { conveneLocally } from "../../hosts/local/local-council.ts";
import type { CouncilReport } from "../../protocols/council/report.ts";
import { briefFrom } from "./brief.ts";
import {
  EXIT,
  exitCodeOf,
  print,
  type RepoOptions,
  type Terminal,
  whereFlags,
  withRuntime,
} from "./terminal.ts";

interface CouncilOptions extends RepoOptions {
  file?: string;
  base?: string;
  id?: string;
}

export async function council(
  terminal: Terminal,
  typed: string | undefined,
  options: CouncilOptions,
): Promise<number> {
  if (!typed?.trim() && options.file === undefined) {
    throw new UsageProblem('There is no question. Ask one: plan-council council "Should we …?"');
  }
  const request = {
    question: await briefFrom(terminal, typed, options.file),
    base: options.base,
    id: options.id,
  };
  const local = await openLocal(options.repo);
  return adjourn(
    terminal,
    await withRuntime(terminal, (runtime) => conveneLocally(local, request, runtime)),
    options,
  );
}

/** A council has done its job once it has a synthesis. Its closing questions need no answer. */
export function adjourn(terminal: Terminal, report: CouncilReport, options: RepoOptions): number {
  print(terminal, options.json, "council/report", report, { ...whereFlags(options), where: report.branch });
  return report.synthesis ? EXIT.passed : exitCodeOf(report.situation);
}
