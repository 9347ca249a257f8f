import { z } from "zod";
import { anthropicModel } from "../../adapters/models/anthropic.ts";
import { type AwsLogin, bedrockModel } from "../../adapters/models/bedrock.ts";
import { federatedModel, fileToken, jobToken } from "../../adapters/models/federation.ts";
import type { ProviderName } from "../../adapters/models/names.ts";
import { openaiModel } from "../../adapters/models/openai/model.ts";
import { type GoogleLogin, vertexModel } from "../../adapters/models/vertex.ts";
import { toList } from "../../config/config.ts";
import { UsageProblem } from "../../engine/errors.ts";
import type { Model } from "../../engine/model.ts";
import { addressIn, type Environment, valueIn } from "../variables.ts";

/** `begun` names a provider of whose variables some are set. */
type Provider = Model | { needs: string } | { needs: string; begun: string };

/** Addresses and credentials come from here alone. Nothing is loaded or contacted until a model is asked. */
export function providersFrom(env: Environment): Record<ProviderName, Provider> {
  return { anthropic: anthropic(env), bedrock: bedrock(env), vertex: vertex(env), openai: openai(env) };
}

function anthropic(env: Environment): Provider {
  const baseURL = addressIn(env, "ANTHROPIC_BASE_URL");
  for (const credentials of ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"]) {
    const apiKey = valueIn(env, credentials);
    if (apiKey) return anthropicModel({ apiKey, baseURL, credentials });
  }
  const federationRuleId = valueIn(env, "ANTHROPIC_FEDERATION_RULE_ID");
  if (!federationRuleId) return { needs: "ANTHROPIC_API_KEY" };
  const organizationId = valueIn(env, "ANTHROPIC_ORGANIZATION_ID");
  if (!organizationId) return { begun: "OIDC", needs: "ANTHROPIC_ORGANIZATION_ID" };
  const identityTokenProvider = identityIn(env);
  if (!identityTokenProvider) {
    return {
      begun: "OIDC",
      needs: '"id-token: write" in the workflow\'s permissions, or ANTHROPIC_IDENTITY_TOKEN_FILE',
    };
  }
  return federatedModel({
    baseURL,
    federationRuleId,
    organizationId,
    serviceAccountId: valueIn(env, "ANTHROPIC_SERVICE_ACCOUNT_ID"),
    workspaceId: valueIn(env, "ANTHROPIC_WORKSPACE_ID"),
    identityTokenProvider,
  });
}

/** The job's own tokens come first: a file that a workflow wrote once would fail at the second exchange. */
function identityIn(env: Environment): (() => Promise<string>) | undefined {
  const url = addressIn(env, "ACTIONS_ID_TOKEN_REQUEST_URL");
  const token = valueIn(env, "ACTIONS_ID_TOKEN_REQUEST_TOKEN");
  if (url && token) return () => jobToken(url, token);
  const path = valueIn(env, "ANTHROPIC_IDENTITY_TOKEN_FILE");
  return path ? () => fileToken(path) : undefined;
}

function bedrock(env: Environment): Provider {
  const login = awsLogin(env);
  if (!login) return { needs: "AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY" };
  const region = valueIn(env, "AWS_REGION") ?? valueIn(env, "AWS_DEFAULT_REGION");
  if (!region) return { begun: "Bedrock", needs: "AWS_REGION" };
  return bedrockModel({ region, login, baseURL: addressIn(env, "ANTHROPIC_BEDROCK_BASE_URL") });
}

function awsLogin(env: Environment): AwsLogin | undefined {
  const token = valueIn(env, "AWS_BEARER_TOKEN_BEDROCK");
  if (token) return { kind: "token", token };
  const awsAccessKey = valueIn(env, "AWS_ACCESS_KEY_ID");
  const awsSecretKey = valueIn(env, "AWS_SECRET_ACCESS_KEY");
  if (awsAccessKey && awsSecretKey) {
    return { kind: "keys", awsAccessKey, awsSecretKey, awsSessionToken: valueIn(env, "AWS_SESSION_TOKEN") };
  }
  return valueIn(env, "AWS_PROFILE") || mayLogIn(env, "bedrock") ? { kind: "ambient" } : undefined;
}

function vertex(env: Environment): Provider {
  const projectId = valueIn(env, "ANTHROPIC_VERTEX_PROJECT_ID");
  if (!projectId) return { needs: "ANTHROPIC_VERTEX_PROJECT_ID and GOOGLE_APPLICATION_CREDENTIALS" };
  const login = googleLogin(env);
  if (!login)
    return { begun: "Vertex AI", needs: "GOOGLE_APPLICATION_CREDENTIALS or CLOUDSDK_AUTH_ACCESS_TOKEN" };
  const region = valueIn(env, "CLOUD_ML_REGION") ?? "global";
  return vertexModel({ projectId, region, login, baseURL: addressIn(env, "ANTHROPIC_VERTEX_BASE_URL") });
}

function googleLogin(env: Environment): GoogleLogin | undefined {
  const token = valueIn(env, "CLOUDSDK_AUTH_ACCESS_TOKEN");
  if (token) return { kind: "token", token };
  const path = valueIn(env, "GOOGLE_APPLICATION_CREDENTIALS");
  if (path) return { kind: "file", path };
  return mayLogIn(env, "vertex") ? { kind: "ambient" } : undefined;
}

/** A machine's own role is used only when the operator says so, since a repository's config picks the provider. */
function mayLogIn(env: Environment, cloud: ProviderName): boolean {
  return toList(valueIn(env, "PLAN_COUNCIL_CLOUD_LOGIN")?.toLowerCase() ?? "").includes(cloud);
}

function openai(env: Environment): Provider {
  const apiKey = valueIn(env, "OPENAI_API_KEY");
  const baseURL = addressIn(env, "OPENAI_BASE_URL");
  if (!apiKey && !baseURL) return { needs: "OPENAI_API_KEY or OPENAI_BASE_URL" };
  const own = !baseURL || /(^|\.)api\.openai\.com$/.test(new URL(baseURL).hostname);
  const strict = z.stringbool().default(false).safeParse(valueIn(env, "PLAN_COUNCIL_OPENAI_STRICT"));
  if (!strict.success) throw new UsageProblem("PLAN_COUNCIL_OPENAI_STRICT must be true or false.");
  return openaiModel({ apiKey, baseURL, own, strict: strict.data });
}
