import { expect, test } from "vitest";
import { action } from "../support/doors.ts";
import { startWay } from "../support/model/providers.ts";
import { panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

test("the Action signs in with no stored key, and can use every provider in one session", async () => {
  const ways = ["Anthropic by OIDC", "OpenAI", "Bedrock by signature", "Vertex by file"] as const;
  const started = await Promise.all(ways.map((way) => startWay(way, panel())));
  const [oidc, openai, bedrock, vertex] = started;
  const w = await world({
    config: `models: { auditor: ${openai.model}, architect: ${bedrock.model}, security-counsel: ${vertex.model} }`,
  });
  const inputs = {
    "anthropic-api-key": "",
    "anthropic-base-url": oidc.server.url,
    "anthropic-federation-rule-id": oidc.env.ANTHROPIC_FEDERATION_RULE_ID,
    "anthropic-organization-id": oidc.env.ANTHROPIC_ORGANIZATION_ID,
    "openai-api-key": openai.env.OPENAI_API_KEY,
    "openai-base-url": openai.env.OPENAI_BASE_URL,
  };
  const { ACTIONS_ID_TOKEN_REQUEST_URL, ACTIONS_ID_TOKEN_REQUEST_TOKEN } = oidc.env;
  const env = { ACTIONS_ID_TOKEN_REQUEST_URL, ACTIONS_ID_TOKEN_REQUEST_TOKEN, ...bedrock.env, ...vertex.env };
  const result = await action({ ...w, env }, "issues", w.repo.label(w.issue, "needs-plan"), inputs);

  expect(result).toMatchObject({ exitCode: 0, outputs: { verdict: "PASS" } });
  expect(started.map(({ server }) => server.calls.length)).toEqual([5, 1, 1, 1]);
  expect(w.model.calls).toEqual([]);
});
