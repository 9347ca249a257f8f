import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { tempDir } from "../repos.ts";
import { API_KEY, anthropic } from "./hosts/anthropic.ts";
import { AWS, bedrock, GOOGLE, vertex } from "./hosts/clouds.ts";
import { FEDERATION, federation } from "./hosts/federation.ts";
import { openai } from "./hosts/openai.ts";
import { responses } from "./hosts/responses.ts";
import { type Respond, startModel } from "./index.ts";

const CLAUDE = "claude-sonnet-5-6";
const onBedrock = (url: string) => ({ AWS_REGION: AWS.region, ANTHROPIC_BEDROCK_BASE_URL: url });
const onVertex = (url: string) => ({
  ANTHROPIC_VERTEX_PROJECT_ID: GOOGLE.project,
  ANTHROPIC_VERTEX_BASE_URL: `${url}/v1`,
});

/** A file of the kind that Google's sign-in action writes. */
function googleCredentials(url: string, subjectToken: string): string {
  const dir = tempDir();
  const [path, file] = [join(dir, "credentials.json"), join(dir, "subject")];
  writeFileSync(file, subjectToken);
  const account = { audience: "stand-in", subject_token_type: "urn:ietf:params:oauth:token-type:jwt" };
  writeFileSync(
    path,
    JSON.stringify({
      type: "external_account",
      ...account,
      token_url: `${url}/sts`,
      credential_source: { file },
    }),
  );
  return path;
}

/**
 * Each way to reach a model: its stand-in, and the environment that leads there. Every one has an explicit
 * credential and a loopback address, so no SDK goes looking for either. `secret` replaces the right one.
 */
export const WAYS = {
  "Anthropic by key": {
    dialect: anthropic,
    model: CLAUDE,
    names: "ANTHROPIC_API_KEY",
    env: (url: string, secret = API_KEY) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: secret }),
  },
  "a gateway by token": {
    dialect: anthropic,
    model: CLAUDE,
    names: "ANTHROPIC_AUTH_TOKEN",
    env: (url: string, secret = API_KEY) => ({ ANTHROPIC_BASE_URL: `${url}/`, ANTHROPIC_AUTH_TOKEN: secret }),
  },
  "Anthropic by OIDC": {
    dialect: federation,
    model: CLAUDE,
    names: "ANTHROPIC_FEDERATION_RULE_ID",
    env: (url: string, secret = FEDERATION.rule) => ({
      ANTHROPIC_BASE_URL: `${url}/`,
      ANTHROPIC_FEDERATION_RULE_ID: secret,
      ANTHROPIC_ORGANIZATION_ID: FEDERATION.organization,
      ACTIONS_ID_TOKEN_REQUEST_URL: `${url}/oidc?api-version=2.0`,
      ACTIONS_ID_TOKEN_REQUEST_TOKEN: FEDERATION.requestToken,
    }),
  },
  "Bedrock by token": {
    dialect: bedrock,
    model: `bedrock:global.anthropic.${CLAUDE}`,
    names: "AWS_BEARER_TOKEN_BEDROCK",
    env: (url: string, secret = API_KEY) => ({ ...onBedrock(url), AWS_BEARER_TOKEN_BEDROCK: secret }),
  },
  "Bedrock by signature": {
    dialect: bedrock,
    model: `bedrock:global.anthropic.${CLAUDE}`,
    names: "AWS_ACCESS_KEY_ID",
    env: (url: string, secret = AWS.secret) => ({
      ...onBedrock(url),
      AWS_ACCESS_KEY_ID: AWS.id,
      AWS_SECRET_ACCESS_KEY: secret,
      AWS_SESSION_TOKEN: "stand-in-session-token",
    }),
  },
  "Vertex by token": {
    dialect: vertex,
    model: `vertex:${CLAUDE}`,
    names: "CLOUDSDK_AUTH_ACCESS_TOKEN",
    env: (url: string, secret = API_KEY) => ({ ...onVertex(url), CLOUDSDK_AUTH_ACCESS_TOKEN: secret }),
  },
  "Vertex by file": {
    dialect: vertex,
    model: `vertex:${CLAUDE}`,
    names: "GOOGLE_APPLICATION_CREDENTIALS",
    env: (url: string, secret = GOOGLE.subjectToken) => ({
      ...onVertex(url),
      GOOGLE_APPLICATION_CREDENTIALS: googleCredentials(url, secret),
    }),
  },
  OpenAI: {
    dialect: responses,
    model: "openai:gpt-5.4",
    names: "OPENAI_API_KEY",
    env: (url: string, secret = API_KEY) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: secret }),
  },
  "a hosted server": {
    dialect: openai,
    model: "openai:qwen3:32b",
    names: "OPENAI_API_KEY",
    env: (url: string, secret = API_KEY) => ({
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: secret,
      PLAN_COUNCIL_OPENAI_STRICT: "true",
    }),
  },
  "a local server": {
    dialect: () => openai({ local: true }),
    model: "openai:qwen3:32b",
    names: "OPENAI_API_KEY",
    env: (url: string, secret = "") => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: secret }),
  },
};
export type Way = keyof typeof WAYS;

export async function startWay(way: Way, respond: Respond, options?: object) {
  const { model, env } = WAYS[way];
  const dialect = WAYS[way].dialect(options);
  const server = await startModel(respond, { dialect });
  onTestFinished(() => server.close());
  return { server, dialect, model, env: env(server.url) };
}
