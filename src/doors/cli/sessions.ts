import { screen } from "../../engine/templates.ts";
import type { Ref, Story } from "../../hosts/local/contract.ts";
import { Service } from "../../hosts/local/service.ts";
import { protocolNamed } from "../../protocols/index.ts";
import { EXIT, exitCodeOf } from "./exit.ts";
import { print, type RepoOptions, type Terminal, whereFlags, withRuntime } from "./terminal.ts";

/** Starts or steers a session, and reports on it when it rests. */
export async function untilRest(
  terminal: Terminal,
  options: RepoOptions,
  begin: (service: Service) => Promise<Ref>,
): Promise<number> {
  const story = await withRuntime(terminal, async (runtime) => {
    const service = new Service(options.repo, runtime);
    return service.wait(await begin(service));
  });
  return conclude(terminal, story, options);
}

export function conclude(
  terminal: Terminal,
  { kind, where, report, headline }: Story,
  options: RepoOptions,
): number {
  const standing = protocolNamed(kind).screen({ ...report, ...whereFlags(options), where, timeline: null });
  print(terminal, standing, options.json && report);
  return headline.succeeded ? EXIT.passed : exitCodeOf(report.situation);
}

export function show(terminal: Terminal, id: string | undefined, options: RepoOptions): Promise<void> {
  return withRuntime(terminal, async (runtime) => {
    const service = new Service(options.repo, runtime);
    if (id === undefined) {
      const data = { sessions: await service.list() };
      return print(terminal, screen("sessions", data), options.json && data);
    }
    const { kind, report, where, timeline } = await service.get({ id });
    const story = protocolNamed(kind).screen({ ...report, ...whereFlags(options), where, timeline });
    print(terminal, story, options.json && { kind, ...report, where, timeline });
  });
}
