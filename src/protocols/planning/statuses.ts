import type { Status } from "../../engine/forum.ts";
import { pluck, plural } from "../../engine/reply.ts";
import type { Hold } from "./gate.ts";
import { openBlockers, standing } from "./ledger.ts";
import type { State } from "./state.ts";

type Light = [Status["state"], string];

export function statusesOf(state: State, hold: Hold | null): Status[] {
  const status = (name: string, [light, description]: Light): Status => ({
    context: `plan-council/${name}`,
    state: light,
    description,
  });
  const [consensus, audit] = lightsOf(state, hold);
  return [status("consensus", consensus), status("audit", audit)];
}

function lightsOf(state: State, hold: Hold | null): [consensus: Light, audit: Light] {
  const both = (...light: Light): [Light, Light] => [light, light];
  const open = openBlockers(state.ledger).map(({ id }) => id);
  const panel: Light =
    open.length > 0
      ? ["failure", `${plural(open.length, "open blocker")}: ${open.join(", ")}`]
      : ["success", agreement(state)];

  switch (hold?.kind) {
    case "running":
      return both("pending", "The panel is at work");
    case "paused":
      return both("pending", "Interrupted; waiting to be resumed");
    case "questions":
      return both("pending", "Waiting for answers to the Planner's questions");
    case "failed":
    case "budget":
    case "stopped":
      return both("failure", hold.reason);
    case "rejected":
      return [panel, ["failure", `${state.audit?.verdict} after ${plural(state.audits.current, "audit")}`]];
    case "edited":
      return [panel, ["failure", `Changed since the audit: ${hold.paths.join(", ")}`]];
    case "outside":
      return [panel, ["failure", `Changes outside the session's folder: ${hold.paths.join(", ")}`]];
    case "drifted":
      return [
        panel,
        [
          "failure",
          `The base has moved from under the plan: ${[...new Set(pluck(hold.problems, "path"))].join(", ")}`,
        ],
      ];
    case "base-deleted":
      return both("failure", `The base, ${hold.branch}, has been deleted`);
    case "base-rewritten":
      return both("failure", `A merge would bring back commits that ${hold.branch} no longer has`);
    case "retargeted":
      return both("failure", `The plan is for ${hold.from}, not ${hold.to}`);
    // The audit stands, and only the merge waits.
    case "deadlock":
    case "debating":
    case "instructed":
    case "changes-requested":
    case "misread":
    case "issue-closed":
    case "draft":
    case "config":
    case "choices":
    case "manual":
    case undefined:
      return [panel, ["success", `PASS on audit ${state.audits.current}`]];
  }
}

/** How a panel with no open blocker ended. */
export function agreement({ consensus, ledger }: State): string {
  const ruled = standing(ledger, "overruled", "upheld").map(({ id }) => id);
  const rest = ruled.length > 0 ? `and a maintainer ruled on ${ruled.join(", ")}` : "with no open blocker";
  return `Consensus is ${consensus.at(-1)?.level} after ${plural(consensus.length, "round")}, ${rest}`;
}
