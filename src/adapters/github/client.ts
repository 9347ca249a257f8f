import { RequestError } from "@octokit/request-error";
import { Octokit } from "@octokit/rest";
import PQueue from "p-queue";
import { z } from "zod";
import type { Clock } from "../../engine/ports.ts";
import { GitHubError, isRateLimit } from "./refusal.ts";

export { GitHubError };

const API_VERSION = "2022-11-28";
const REQUEST_TIMEOUT_MS = 60_000;
const LONGEST_WAIT_MS = 10 * 60_000;
const TRIES = 4;
const LAG_SECONDS = [1, 2, 4, 8];

/** GitHub asks for a second between writes. */
export const WRITE_INTERVAL_MS = 1_000;

/** Sends writes one at a time, spaced out. Share one among all that use the same token. */
export class Pacer {
  readonly #queue: PQueue;

  constructor(intervalMs: number) {
    this.#queue = new PQueue({
      concurrency: 1,
      ...(intervalMs > 0 && { interval: intervalMs, intervalCap: 1, strict: true }),
    });
  }

  pace<T>(write: () => Promise<T> | T): Promise<T> {
    return this.#queue.add(async () => write());
  }
}

export type RepoName = { owner: string; repo: string };

export interface Connection {
  apiUrl: string;
  graphqlUrl: string;
  /** Asked for each request, because an installation's token expires. */
  token(): Promise<string>;
  /** Drops a token that GitHub has refused, where another can be had. */
  renew?(): void;
  pacer: Pick<Pacer, "pace">;
  clock: Clock;
}

export function hasStatus(error: unknown, ...statuses: number[]): error is GitHubError {
  return error instanceof GitHubError && statuses.includes(error.status);
}

/** Undefined if GitHub answers with one of these statuses. */
export function unless<T>(statuses: number[], request: Promise<T>): Promise<T | undefined> {
  return request.catch((error: unknown) =>
    hasStatus(error, ...statuses) ? undefined : Promise.reject(error),
  );
}

export const unlessMissing = <T>(request: Promise<T>): Promise<T | undefined> => unless([404], request);

const GraphqlErrors = z.object({
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })),
});

/** GraphQL fails with HTTP 200. An error of no type is the server's own, and may have taken effect. */
const GRAPHQL_STATUS: Record<string, number> = {
  // GitHub uses both.
  RATE_LIMIT: 429,
  RATE_LIMITED: 429,
  FORBIDDEN: 403,
  INSUFFICIENT_SCOPES: 403,
  SERVICE_UNAVAILABLE: 503,
  INTERNAL: 500,
  NOT_FOUND: 404,
  STALE_DATA: 409,
};

function raiseGraphqlError(response: NonNullable<RequestError["response"]>, url: string): void {
  const error = GraphqlErrors.safeParse(response.data).data?.errors[0];
  if (!error) return;
  const status = error.type === undefined ? 502 : (GRAPHQL_STATUS[error.type] ?? 422);
  throw new RequestError(error.message, status, { request: { method: "POST", url, headers: {} }, response });
}

/** Octokit takes a body that breaks off for an empty one. Read here, it fails like any lost connection. */
const fetchWhole: typeof fetch = async (url, init) => {
  const response = await fetch(url, init);
  await response.clone().arrayBuffer();
  return response;
};

/** One repository's API. Reads are retried and rate limits waited out; writes are retried only by `once`. */
export class GitHub {
  readonly octokit: Octokit;
  readonly repo: RepoName;
  /** `repo`, for a request that is paginated. */
  readonly pages: RepoName & { per_page: number };
  readonly #connection: Connection;

  constructor(connection: Connection, repo: RepoName) {
    this.#connection = connection;
    this.repo = repo;
    this.pages = { ...repo, per_page: 100 };
    const silent = (): void => {};
    this.octokit = new Octokit({
      baseUrl: connection.apiUrl.replace(/\/+$/, ""),
      userAgent: "plan-council",
      request: { fetch: fetchWhole },
      log: { debug: silent, info: silent, warn: silent, error: silent },
    });
    this.octokit.hook.wrap("request", (request, options) => {
      const writes = options.method !== "GET" && !/^\s*query\b/.test(String(options.query));
      const send = async (): Promise<Awaited<ReturnType<typeof request>>> => {
        options.headers.authorization = `Bearer ${await connection.token()}`;
        options.headers["x-github-api-version"] = API_VERSION;
        options.request = { ...options.request, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) };
        const response = await request(options);
        if (options.url === connection.graphqlUrl) raiseGraphqlError(response, connection.graphqlUrl);
        return response;
      };
      return this.#persist(writes ? () => connection.pacer.pace(send) : send, !writes);
    });
  }

  async graphql<T>(query: string, variables: object): Promise<T> {
    const { data } = await this.octokit.request(`POST ${this.#connection.graphqlUrl}`, { query, variables });
    return data.data;
  }

  /**
   * A write whose answer was lost may have taken effect, so before each retry `find` looks for it.
   * Leave `find` out for a write that does no harm twice.
   */
  async once<T>(write: () => Promise<T>, find?: () => Promise<T | undefined>): Promise<T> {
    for (let tried = 1; ; tried++) {
      try {
        return await write();
      } catch (error) {
        if (!(error instanceof GitHubError) || error.status < 500) throw error;
        await this.pause(1_000 * tried);
        const found = await find?.();
        if (found !== undefined) return found;
        if (tried === TRIES) throw error;
      }
    }
  }

  /** For a request that names a branch or a commit just made, which not all of GitHub's servers know at once. */
  async patiently<T>(request: () => Promise<T>, isUnknown: (error: GitHubError) => boolean): Promise<T> {
    for (const seconds of LAG_SECONDS) {
      try {
        return await request();
      } catch (error) {
        if (!hasStatus(error, 404, 422) || !isUnknown(error)) throw error;
        await this.pause(seconds * 1_000);
      }
    }
    return request();
  }

  pause(ms: number): Promise<void> {
    return this.#connection.clock.sleep(ms, new AbortController().signal);
  }

  async #persist<T>(send: () => Promise<T>, repeatable: boolean): Promise<T> {
    for (let tried = 1; ; tried++) {
      try {
        return await send();
      } catch (error) {
        if (!(error instanceof RequestError)) throw error;
        // A request with a refused token did nothing. A new token can take a moment to be known everywhere.
        const renew = error.status === 401 ? this.#connection.renew : undefined;
        if (tried === 1) renew?.();
        const now = this.#connection.clock.now().getTime();
        // A request that drew a rate limit did nothing, so even a write may be sent again.
        const limited = isRateLimit(error);
        const waitMs = limited ? rateLimitWait(error, now) : 1_000 * tried;
        if (waitMs > LONGEST_WAIT_MS) throw new GitHubError(error, new Date(now + waitMs));
        const passing = limited || renew || (repeatable && error.status >= 500);
        if (!passing || tried === TRIES) throw new GitHubError(error);
        await this.pause(waitMs);
      }
    }
  }
}

function rateLimitWait({ response }: RequestError, now: number): number {
  const headers = response?.headers ?? {};
  const after = Number(headers["retry-after"]) * 1_000;
  if (after >= 0) return after;
  const reset = Number(headers["x-ratelimit-reset"]) * 1_000;
  return headers["x-ratelimit-remaining"] === "0" && reset > 0 ? Math.max(1_000, reset - now) : 60_000;
}
