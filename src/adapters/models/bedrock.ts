import { APIConnectionError } from "@anthropic-ai/sdk";
import type { Model } from "../../engine/model.ts";
import { final } from "./failure.ts";
import { messagesModel } from "./messages/chat.ts";
import { CLOUD_OPTIONS, lazily } from "./messages/provider.ts";

export type AwsLogin =
  | { kind: "token"; token: string }
  | { kind: "keys"; awsAccessKey: string; awsSecretKey: string; awsSessionToken: string | undefined }
  /** Whatever the AWS SDK finds: a profile, or the machine's role. */
  | { kind: "ambient" };

const CREDENTIALS = {
  token: "AWS_BEARER_TOKEN_BEDROCK",
  keys: "AWS_ACCESS_KEY_ID",
  ambient: "the AWS profile or role",
};

export function bedrockModel(options: {
  region: string;
  baseURL: string | undefined;
  login: AwsLogin;
}): Model {
  const { region, login, baseURL = `https://bedrock-runtime.${region}.amazonaws.com` } = options;
  return messagesModel({
    host: { name: "Bedrock", credentials: CREDENTIALS[login.kind], address: "ANTHROPIC_BEDROCK_BASE_URL" },
    eager: true,
    client: lazily(async () => {
      const { AnthropicBedrock } = await import("@anthropic-ai/bedrock-sdk");
      const apiKey = login.kind === "token" ? login.token : null;
      const common = { ...CLOUD_OPTIONS, awsRegion: region, baseURL, apiKey };
      if (login.kind !== "keys") return new AnthropicBedrock(common);
      const { awsAccessKey, awsSecretKey, awsSessionToken } = login;
      return new AnthropicBedrock({ ...common, awsAccessKey, awsSecretKey, awsSessionToken });
    }),
    // The SDK reports a failed sign-in as a failed connection.
    explain: (error) =>
      error instanceof APIConnectionError && error.message.includes("AWS credentials")
        ? final("The AWS SDK found no credentials. Sign in to AWS_PROFILE, or set AWS_BEARER_TOKEN_BEDROCK.")
        : undefined,
  });
}
