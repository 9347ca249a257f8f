import { editAt } from "../../adapters/git/edit.ts";
import type { Git } from "../../adapters/git/git.ts";
import { localFacts } from "../../adapters/git/local-forum.ts";
import { type Surroundings, UNSEEN } from "../../engine/forum.ts";
import { logEntries } from "../../engine/log.ts";
import type { Phased } from "../../engine/route.ts";
import { LOG_FILE, type Session } from "../../engine/session.ts";
import type { Runtime } from "../ports.ts";
import { findSession, type Named } from "./archive.ts";
import { configAt, openLocal } from "./clone.ts";
import type { Story } from "./contract.ts";
import { tipFor } from "./plan-at.ts";

/** A session as it stands, for a look that commits nothing. */
export async function told(git: Git, { protocol, id }: Named, runtime: Runtime): Promise<Story> {
  const { session, where } = await findSession(git, protocol, id);
  if (where === "HEAD" || protocol.forum !== "pull") return storyOf({ protocol, id }, where, session, UNSEEN);
  const folder = protocol.folderOf(id);
  const base = { ...protocol.origin(session.state), ...protocol.topic(session) };
  // A broken config is no reason to withhold a story.
  const config = await openLocal(git.dir)
    .then((local) => configAt(local, base.commit))
    .catch(() => undefined);
  const edit = await editAt(git, session.sha, folder, { allowedBots: config?.allowed_bots });
  const facts = await localFacts(git, { folder, base }, session.sha);
  const tip = await tipFor(git, base, config ?? { exclude: [] }, runtime);
  const drift = (tip && (await protocol.drift?.(session, tip))) ?? [];
  return storyOf({ protocol, id }, where, { ...session, edit }, { ...UNSEEN, ...facts, drift });
}

export function storyOf(
  { protocol, id }: Named,
  where: string,
  session: Session<Phased>,
  surroundings: Surroundings,
): Story {
  const report = protocol.report(session, surroundings);
  const timeline = logEntries(session.files.get(LOG_FILE) ?? "").map(({ at, tag, step, subject }) => ({
    at,
    persona: `Persona-${tag}`,
    step,
    subject,
  }));
  return { kind: protocol.name, id, where, headline: protocol.headline(report), report, timeline };
}
