import { createHash, createHmac } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { EventStreamCodec } from "@smithy/eventstream-codec";
import { Refusal } from "../body.ts";
import type { Dialect } from "../wire.ts";
import { API_KEY, API_VERSION, anthropic, checked } from "./anthropic.ts";

export const AWS = { id: "STANDINACCESSKEY", secret: "stand-in-aws-secret", region: "eu-west-1" };
export const GOOGLE = { project: "stand-in-project", subjectToken: "stand-in-subject-token" };

/** Both clouds take the model from the path and the version from the body, and lack some of the API. */
function cloudBody(json: string, model: string, more = {}) {
  const { anthropic_version, ...body } = JSON.parse(json);
  if (anthropic_version !== API_VERSION) throw new Refusal("anthropic_version: Field required");
  const extra = ["model", "cache_control", ...Object.keys(more)].find((key) => key in body);
  if (extra) throw new Refusal(`${extra}: Extra inputs are not permitted`);
  // Bedrock does so for newer models, and Vertex AI under an organisation's policy.
  if (body.output_config?.format) throw new Refusal("output_config.format: Extra inputs are not permitted");
  if (body.tools?.some(({ type }) => type)) throw new Refusal("tools: this tool type is not supported");
  return checked(JSON.stringify({ ...body, ...more, model }));
}

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (string) => Buffer.from(string),
);

function awsFrame(kind: string, type: string, payload: object) {
  const named = { ":message-type": kind, [`:${kind}-type`]: type, ":content-type": "application/json" };
  const headers = Object.entries(named).map(([name, value]) => [name, { type: "string", value }]);
  return codec.encode({ headers: Object.fromEntries(headers), body: Buffer.from(JSON.stringify(payload)) });
}

/** Signature Version 4, worked out here so that the signer is not its own judge. */
function isSigned({ headers, url = "" }: IncomingMessage, json: string): boolean {
  const [, id, scope = "", names = "", signature] =
    /^AWS4-HMAC-SHA256 Credential=(\w+)\/(\S+), SignedHeaders=(\S+), Signature=(\w+)$/.exec(
      headers.authorization ?? "",
    ) ?? [];
  if (id !== AWS.id || !scope.endsWith(`/${AWS.region}/bedrock/aws4_request`)) return false;
  const hash = (data: string) => createHash("sha256").update(data).digest("hex");
  const hmac = (key: Buffer, data: string) => createHmac("sha256", key).update(data).digest();
  const path = url.split("/").map(encodeURIComponent).join("/");
  const lines = names.split(";").map((name) => `${name}:${headers[name]}\n`);
  const request = ["POST", path, "", lines.join(""), names, hash(json)].join("\n");
  const signed = ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, hash(request)].join("\n");
  return (
    [...scope.split("/"), signed].reduce(hmac, Buffer.from(`AWS4${AWS.secret}`)).toString("hex") === signature
  );
}

export function bedrock(): Dialect {
  return {
    ...anthropic(),
    accept(request, json) {
      if (request.headers.authorization !== `Bearer ${API_KEY}` && !isSigned(request, json)) {
        throw new Refusal("The security token included in the request is invalid.", 403);
      }
      const path = /^\/model\/global\.anthropic\.([^/]+)\/invoke-with-response-stream$/;
      const model = path.exec(request.url ?? "")?.[1];
      if (!model) throw new Refusal("The provided model identifier is invalid.");
      return cloudBody(json, model, { stream: true });
    },
    errorBody: ({ message }) => ({ message }),
    contentType: "application/vnd.amazon.eventstream",
    frame: ({ data }) =>
      awsFrame("event", "chunk", { bytes: Buffer.from(JSON.stringify(data)).toString("base64") }),
    overloaded: awsFrame("exception", "serviceUnavailableException", { message: "Overloaded" }),
  };
}

/** Vertex AI, and at /sts the service that exchanges a workload's token for one of Google's. */
export function vertex(): Dialect {
  return {
    ...anthropic(),
    async signIn(request, response) {
      if (request.url !== "/sts") return false;
      const given = new URLSearchParams(await text(request)).get("subject_token");
      if (given !== GOOGLE.subjectToken) throw new Refusal("invalid_grant");
      response.writeHead(200, { "content-type": "application/json" });
      response.end(JSON.stringify({ access_token: API_KEY, token_type: "Bearer", expires_in: 3600 }));
      return true;
    },
    accept({ headers, url = "" }, json) {
      if (headers.authorization !== `Bearer ${API_KEY}`) throw new Refusal("Invalid credentials.", 401);
      const path =
        /^\/v1\/projects\/([^/]+)\/locations\/global\/publishers\/anthropic\/models\/(.+):streamRawPredict$/;
      const [, project, model = ""] = path.exec(url) ?? [];
      if (project !== GOOGLE.project) throw new Refusal(`Not found: ${url}`, 404);
      return cloudBody(json, model);
    },
    errorBody: ({ status, type, message }) => [
      { error: { code: status, message, status: type.toUpperCase() } },
    ],
  };
}
