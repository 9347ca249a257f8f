import { sessionOf } from "../../protocols/council/files.ts";
import { council } from "../../protocols/council/protocol.ts";
import { type CouncilReport, reportOf } from "../../protocols/council/report.ts";
import type { State } from "../../protocols/council/state.ts";
import { briefChange } from "../../protocols/council/steps/brief.ts";
import type { Runtime } from "../ports.ts";
import { COUNCILS } from "./archive.ts";
import {
  advanceLocally,
  baseOf,
  type Local,
  type LocalSession,
  newId,
  type Order,
  obeyLocally,
  titleOf,
  whoAmI,
} from "./host.ts";

export interface CouncilRequest {
  question: string;
  base?: string | undefined;
  id?: string | undefined;
}

const sittingOf = (id: string): LocalSession<State> => ({
  protocol: council,
  shelf: COUNCILS,
  id,
  name: sessionOf(id),
});

export async function conveneLocally(
  local: Local,
  request: CouncilRequest,
  runtime: Runtime,
): Promise<CouncilReport> {
  const { question } = request;
  const { commit } = await baseOf(local, request.base);
  const now = runtime.clock.now().toISOString();
  const id = await newId(local.git, request.id, now);
  const by = await whoAmI(local.git);
  const nothingElse = { description: null, comments: [], files: [], fileCount: 0 };
  const change = briefChange(id, {
    kind: "question",
    title: titleOf(question),
    by,
    commit,
    question,
    ...nothingElse,
  });
  const opening = { cause: { id: "cli", at: now }, change: async () => change };
  return reportOf((await advanceLocally(local, sittingOf(id), { commit }, { opening }, runtime)).session);
}

export async function addressLocally(
  local: Local,
  id: string,
  order: Order,
  runtime: Runtime,
): Promise<CouncilReport> {
  return reportOf((await obeyLocally(local, sittingOf(id), order, runtime)).session);
}
