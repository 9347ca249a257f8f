import { type Config, rosterProblem } from "../../config/config.ts";
import { UsageProblem } from "../../engine/errors.ts";
import { seatName } from "../../protocols/planning/personas.ts";
import { planning } from "../../protocols/planning/protocol.ts";
import { type Report, reportOf } from "../../protocols/planning/report.ts";
import type { State } from "../../protocols/planning/state.ts";
import { briefChange } from "../../protocols/planning/steps/brief.ts";
import { type Runtime, termsOf } from "../ports.ts";
import { PLANS } from "./archive.ts";
import {
  advanceLocally,
  baseOf,
  configAt,
  type Local,
  type LocalSession,
  newId,
  type Order,
  obeyLocally,
  titleOf,
  whoAmI,
} from "./host.ts";

export interface PlanRequest {
  brief: string;
  base?: string | undefined;
  id?: string | undefined;
  specialists?: readonly string[] | undefined;
}

const sittingOf = (id: string): LocalSession<State> => ({ protocol: planning, shelf: PLANS, id, name: id });

export function withRoster(config: Config, specialists: readonly string[] | undefined): Config {
  if (!specialists) return config;
  const names = [...new Set(specialists.map(seatName))];
  const problem = rosterProblem(names, config);
  if (problem) throw new UsageProblem(`--specialists: ${problem}`);
  return { ...config, specialists: names };
}

export async function planLocally(local: Local, request: PlanRequest, runtime: Runtime): Promise<Report> {
  const base = await baseOf(local, request.base);
  const config = withRoster(await configAt(local, base.commit), request.specialists);
  const now = runtime.clock.now().toISOString();
  const id = await newId(local.git, request.id, now);
  const by = await whoAmI(local.git);
  const brief = {
    title: titleOf(request.brief),
    issue: null,
    authorisedBy: by,
    body: { by, maintainer: true, text: request.brief, typed: true },
    comments: [],
  };
  const change = briefChange(brief, {
    id,
    base,
    previous: null,
    ...termsOf(config, request.specialists && config.specialists),
  });
  const opening = { cause: { id: "cli", at: now }, change: async () => change };
  const { session, surroundings } = await advanceLocally(local, sittingOf(id), base, { opening }, runtime);
  return reportOf(session, surroundings);
}

export async function commandLocally(
  local: Local,
  id: string,
  order: Order,
  runtime: Runtime,
): Promise<Report> {
  const { session, surroundings } = await obeyLocally(local, sittingOf(id), order, runtime);
  return reportOf(session, surroundings);
}
