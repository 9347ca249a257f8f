import { z } from "zod";
import type { Stop } from "../../engine/model.ts";
import { jsonIn } from "./text.ts";

export type Failure = Extract<Stop, { stop: "overflow" | "cut" | "malformed" | "refused" | "error" }>;

/** What a person calls a provider and its settings. */
export interface Host {
  /** As it starts a sentence. */
  name: string;
  credentials: string;
  address: string;
}

/** An error that a provider sent, in place of a stream or inside one. */
export interface Rejection {
  /** An error inside a stream has none. */
  status: number | undefined;
  /** Its type and its code. */
  labels: readonly unknown[];
  body: unknown;
  headers: Headers | undefined;
}

/** How a request can fail without a word from the provider. */
export type Mishap = "aborted" | "silent" | "broken" | "no-stream" | "unreachable" | "unsent";

const LATER = "Try again in a few minutes.";

export function mishapFailure(mishap: Mishap, { name, credentials, address }: Host): Failure {
  switch (mishap) {
    case "aborted":
      return final("The call to the model was stopped before it finished. Resume to run the step again.");
    case "silent":
      return passing(`${name} stopped responding. ${LATER}`);
    case "broken":
      return passing(`The model's reply broke off before its end. ${LATER}`);
    case "no-stream":
      return final(`${name} answered with something other than a stream. Check ${address}.`);
    case "unreachable":
      return passing(`${name} could not be reached. Check the network, and ${address} if it is set.`);
    case "unsent":
      // The error's own words stay out: for a key that cannot be a header, they quote the key.
      return final(
        `The request to the model could not be made. Check that ${credentials} is one line of plain text, and that ${address}, if set, is a URL.`,
      );
  }
}

/** What a stream that ended too soon says about its server. A wrong address often answers with a web page. */
export function earlyEnd(response: Response): Mishap {
  return /html|json/.test(response.headers.get("content-type") ?? "") ? "no-stream" : "broken";
}

const BILLING = /billing|spend_limit_reached|insufficient_quota|budget_exceeded/;
/** These have no code, only their wording. */
const BILLING_WORDS = /credit balance is too low|reached your specified/i;
const OVERFLOW = new RegExp(
  [
    /(prompt|input)( is)? too (long|large)/,
    /context[ _]?(length|size|window|limit|overflow)|\bn_ctx\b/,
    /max(imum)?[ _](model|prompt|input|sequence)[ _]len/,
    /(input|prompt) token count.* exceeds|too many input tokens|input tokens exceed|exceeded model token limit/,
    /reduce the length of the messages|range of input length|`inputs` (tokens|must have)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);
/** No wait helps a request that alone is more than a minute's allowance. */
const OVER_RATE = /request too large.*tokens per (min|day)/i;
const FILTERED =
  /content[ _]?(filter|policy|management policy|exists risk)|invalid_prompt|violating our usage|(bio|cyber)_policy|data_inspection_failed/i;

/** What a server said of a request that it found invalid. */
export function complaintIn({ status, body }: Rejection): string | undefined {
  return status === 400 || status === 422 ? wordsIn(body) : undefined;
}

export function rejectionFailure(rejection: Rejection, model: string, host: Host): Failure {
  const { status, headers } = rejection;
  const words = wordsIn(rejection.body);
  const { name, credentials, address } = host;
  const labels = rejection.labels.join(" ");
  const said = detailOf(status, words);
  // First, because a spend limit can come as a 429 that no wait will lift.
  if (status === 402 || BILLING.test(labels) || BILLING_WORDS.test(words)) {
    return final(
      `${name} says that the account is out of credit or at its spend limit (${said}). Add credit or raise the limit, then resume.`,
    );
  }
  if (OVER_RATE.test(words)) {
    return final(
      `${name} will not take so large a request from this account (${said}). Raise the account's limit, or choose another model.`,
    );
  }
  if (status === 413 || (status !== 429 && OVERFLOW.test(`${labels} ${words}`))) return { stop: "overflow" };
  if (/schema.enforcement/i.test(`${labels} ${words}`)) return { stop: "malformed" };
  if (FILTERED.test(`${labels} ${words}`)) return { stop: "refused", category: "content_filter" };
  // Some servers quote part of the key that they reject, and this message may be posted.
  if (status === 401) return final(`${name} rejected the key (401). Set ${credentials} to a valid one.`);
  if (status === 403)
    return final(`${name} denied access (${said}). Check that ${credentials} may use ${model}.`);
  if (status === 404) {
    return final(
      `${name} did not find ${model} (${said}). Check the model's name in the configuration, and ${address} if it is set.`,
    );
  }
  if (!mayPass(status, labels, headers)) {
    // The one field of a request, beside the model, that a config sets.
    const advice = /effort/.test(words)
      ? "Remove effort from the config, or choose another model"
      : "Choose another model";
    return final(`${name} refused the request for ${model} (${said}). ${advice}.`);
  }
  const afterMs = retryAfterMs(headers);
  if (status === 429 || /rate_limit|throttling/.test(labels)) {
    return passing(`${name}'s rate limit was reached (${said}). ${LATER}`, afterMs);
  }
  const cause = status === 529 || /overloaded/.test(labels) ? "is overloaded" : "failed";
  return passing(`${name} ${cause} (${said}). ${LATER}`, afterMs);
}

export function unknownStop(model: string, reason: string | null): Failure {
  return final(
    `${model} stopped for a reason that this version does not know (${reason}). Update Plan Council, or try another model.`,
  );
}

function mayPass(status: number | undefined, labels: string, headers: Headers | undefined): boolean {
  if (status === undefined) return !/invalid_|validation/.test(labels);
  const told = headers?.get("x-should-retry");
  return told ? told === "true" : [408, 409, 429].includes(status) || status >= 500;
}

/** One short line. */
function detailOf(status: number | undefined, words: string): string {
  const line = words.replace(/\s+/g, " ").trim().slice(0, 300).replace(/\.$/, "");
  return [status, line].filter(Boolean).join(": ") || "no reason given";
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get("retry-after") ?? "";
  const wait = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

const Nested = z
  .object({
    ...{ error: z.unknown(), Message: z.unknown(), message: z.unknown(), detail: z.unknown() },
    loc: z.array(z.unknown()),
    msg: z.string(),
    metadata: z.object({ raw: z.string() }).optional().catch(undefined),
  })
  .partial();

/** The message in an error's body, which each host nests in a way of its own. */
function wordsIn(body: unknown): string {
  // A gateway's error page says nothing of use.
  if (typeof body === "string") return /^\s*</.test(body) ? "" : body;
  if (Array.isArray(body)) return body.map(wordsIn).join(" ");
  const { data } = Nested.safeParse(body);
  if (!data) return "";
  const { error, Message, message, detail, loc, msg, metadata } = data;
  // OpenRouter says only that its provider failed, and gives that one's whole answer beside it.
  const upstream = metadata?.raw && wordsIn(jsonIn(metadata.raw) ?? metadata.raw);
  return [wordsIn(message ?? Message ?? detail), wordsIn(error), loc?.join("."), msg, upstream]
    .filter(Boolean)
    .join(": ");
}

export function final(message: string): Failure {
  return { stop: "error", message, retry: false };
}

export function passing(message: string, afterMs?: number): Failure {
  return { stop: "error", message, retry: { afterMs } };
}
