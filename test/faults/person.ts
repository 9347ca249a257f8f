import type { Saboteur } from "./saboteur.ts";
import type { Event, Scenario, World } from "./scenarios.ts";

const PATIENCE = 4;
const DAY_MS = 24 * 60 * 60_000;

/**
 * Plays the scenario as a maintainer who knows only what we tell them. After a run that went wrong they do
 * what our latest comment says, to the letter, or run the same event again if nothing was said.
 * Returns what they had to do.
 */
export async function seeThrough(w: World, scenario: Scenario, saboteur: Saboteur): Promise<string[]> {
  const deeds: string[] = [];
  let event = scenario.begin(w);
  while (deeds.length <= PATIENCE) {
    const read = new Set(commentsOf(w).map(({ body }) => body));
    const result = await w.deliver(...event).catch(() => "failed");
    const killed = saboteur.relent();
    const halted = result.failed || ["failed", "paused"].includes(result.report?.situation.kind);
    if (!killed && result !== "failed" && !result.busy && !halted) return deeds;

    const news = commentsOf(w).filter(({ body }) => !read.has(body));
    // Whoever runs a job again also sees its summary.
    const summary = result.busy && deeds.at(-1) === "the same event again" ? [{ body: result.summary }] : [];
    const followed = [...news, ...summary].map((said) => adviceIn(said, w, scenario)).find(Boolean);
    w.clock.skip(2_000);
    deeds.push(followed?.deed ?? "the same event again");
    event = followed?.follow() ?? event;
  }
  throw new Error(`It was still not done after: ${deeds.join("; ")}`);
}

/** The latest first. */
function commentsOf({ repo }: World) {
  return [...repo.issues, ...repo.pulls]
    .flatMap(({ number, comments }) => comments.map((comment) => ({ ...comment, on: number })))
    .filter(({ by }) => by.endsWith("[bot]"))
    .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt) || b.id - a.id);
}

function adviceIn({ body, on }: { body: string; on?: number }, w: World, scenario: Scenario) {
  if (/label and add it again|send the command again/.test(body)) {
    return { deed: "ask again", follow: () => scenario.begin(w) };
  }
  const command = /`(\/(?:plan|council) (?:resume|issues|check)[^`]*)`/.exec(
    body.replace(/.*build from the plan.*/, ""),
  )?.[1];
  if (!command) return undefined;
  const [, hours, minutes] = /(\d\d):(\d\d) UTC/.exec(body) ?? [];
  return {
    deed: hours ? `wait, then ${command}` : command,
    follow(): Event {
      const now = w.clock.now();
      const wait =
        (new Date(now).setUTCHours(Number(hours), Number(minutes), 0, 0) - now.getTime() + DAY_MS) % DAY_MS;
      if (wait < DAY_MS / 2) w.clock.skip(wait);
      return ["issue_comment", w.repo.comment(on ?? w.repo.pulls.at(-1)?.number ?? w.issue, command)];
    },
  };
}
