import { APIConnectionError } from "@anthropic-ai/sdk";
import type { Model } from "../../engine/model.ts";
import { passing } from "./failure.ts";
import { messagesModel } from "./messages/chat.ts";
import { CLOUD_OPTIONS, lazily } from "./messages/provider.ts";

export type GoogleLogin =
  | { kind: "token"; token: string }
  | { kind: "file"; path: string }
  /** Whatever Google's library finds: gcloud's login, or the machine's service account. */
  | { kind: "ambient" };

interface VertexOptions {
  projectId: string;
  region: string;
  baseURL: string | undefined;
  login: GoogleLogin;
}

const SCOPE = "https://www.googleapis.com/auth/cloud-platform";
const CREDENTIALS = {
  token: "CLOUDSDK_AUTH_ACCESS_TOKEN",
  file: "GOOGLE_APPLICATION_CREDENTIALS",
  ambient: "the Google login",
};

export function vertexModel({ projectId, region, baseURL, login }: VertexOptions): Model {
  const credentials = CREDENTIALS[login.kind];
  return messagesModel({
    host: { name: "Vertex AI", credentials, address: "ANTHROPIC_VERTEX_BASE_URL" },
    client: lazily(async () => {
      const { AnthropicVertex } = await import("@anthropic-ai/vertex-sdk");
      const { GoogleAuth, OAuth2Client } = await import("google-auth-library");
      const common = { ...CLOUD_OPTIONS, projectId, region, baseURL: baseURL ?? null };
      if (login.kind === "token") {
        // The SDK's own `accessToken` option is never sent, and does not stop its search for other credentials.
        const authClient = new OAuth2Client({ credentials: { access_token: login.token } });
        return new AnthropicVertex({ ...common, authClient });
      }
      const file = login.kind === "file" && { keyFilename: login.path };
      const googleAuth = new GoogleAuth({ scopes: SCOPE, projectId, ...file });
      return new AnthropicVertex({ ...common, googleAuth });
    }),
    // The SDK reports a failed sign-in as a failed connection, and it may be one.
    explain: (error) =>
      error instanceof APIConnectionError && error.message.includes("Google OAuth")
        ? passing(`Could not sign in to Google Cloud. Check ${credentials}, and the network.`)
        : undefined,
  });
}
