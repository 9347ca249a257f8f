import { obstacleFor, type tokenOf } from "../../adapters/github/handing.ts";
import type { Config } from "../../config/config.ts";
import { type Finding, ok, problem, unchecked } from "./finding.ts";

const OBSTACLES = {
  copilot:
    "Only a person's token can assign Copilot. Give the Action a personal access token as github-token.",
  label:
    "A label that is set with the workflow's own token starts no other workflow. Give the Action an App's token or a personal one as github-token.",
};

/** `token` is the kind that will hand steps over, where that can be told. */
export async function handoffFindings(
  config: Config | undefined,
  token: () => Promise<Awaited<ReturnType<typeof tokenOf>> | undefined>,
): Promise<Finding[]> {
  const handoff = config?.handoff;
  if (!handoff || !(handoff.label ?? handoff.assignee)) return [];
  const kind = await token();
  if (!kind) {
    const needs = obstacleFor("app", handoff)
      ? "Only a person's token can assign Copilot, so the App cannot."
      : "It depends on the token that hands steps over.";
    return [unchecked("handoff", `${needs} To try the Action's, run its workflow by hand.`)];
  }
  const obstacle = obstacleFor(kind, handoff);
  if (obstacle) return [problem("handoff", OBSTACLES[obstacle])];
  return [
    kind === "workflow"
      ? unchecked(
          "handoff",
          "The workflow's own token can assign an issue, but that starts no other workflow. If your agent runs in one, give the Action another github-token.",
        )
      : ok("handoff", "The token is of a kind that can start the agent."),
  ];
}
