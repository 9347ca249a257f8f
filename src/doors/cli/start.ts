import { toList } from "../../config/config.ts";
import { UsageProblem } from "../../engine/errors.ts";
import { screen } from "../../engine/templates.ts";
import type { Start } from "../../hosts/local/contract.ts";
import { preview } from "../../hosts/local/preview.ts";
import { protocolNamed } from "../../protocols/index.ts";
import { capsFrom } from "../models/caps.ts";
import { briefFrom } from "./brief.ts";
import { EXIT } from "./exit.ts";
import { planIssue } from "./issue.ts";
import { untilRest } from "./sessions.ts";
import { print, type RepoOptions, type Terminal, withRuntime } from "./terminal.ts";

interface StartOptions extends RepoOptions {
  file?: string;
  base?: string;
  id?: string;
  specialists?: string;
  depth?: Start["depth"];
  dryRun?: boolean;
  issue?: string;
  again?: boolean;
}

export async function start(
  terminal: Terminal,
  kind: string,
  typed: string | undefined,
  options: StartOptions,
): Promise<number> {
  const protocol = protocolNamed(kind);
  const { file, base, id, specialists, issue } = options;
  if (issue !== undefined) {
    if (typed !== undefined) throw new UsageProblem("Give the brief or --issue, not both.");
    return planIssue(terminal, issue, options);
  }
  if (options.again) throw new UsageProblem("--again goes with --issue. Leave it out, or name the issue.");
  const input = {
    kind: protocol.name,
    text: await briefFrom(terminal, protocol, typed, file),
    typed: file === undefined,
    base,
    id,
    depth: options.depth,
    specialists: specialists === undefined ? undefined : toList(specialists),
  };
  if (!options.dryRun) return untilRest(terminal, options, (service) => service.start(input));
  const data = await withRuntime(terminal, (runtime) =>
    preview(options.repo, input, runtime, capsFrom(terminal.env)),
  );
  print(terminal, screen("planning/preview", data), options.json && data);
  return EXIT.passed;
}
