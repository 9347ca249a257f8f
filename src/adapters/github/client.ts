import { RequestError } from "@octokit/request-error";
import { Octokit } from "@octokit/rest";
import PQueue from "p-queue";
import { z } from "zod";
import { Problem } from "../../engine/errors.ts";
import type { Clock } from "../../engine/ports.ts";

const API_VERSION = "2022-11-28";
const REQUEST_TIMEOUT_MS = 60_000;
const LONGEST_WAIT_MS = 10 * 60_000;
const TRIES = 4;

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

export class GitHubError extends Problem {
  /** 500 also stands for a connection that failed. */
  readonly status: number;
  /** What GitHub said. */
  readonly reason: string;

  constructor(error: RequestError) {
    const route = `${error.request.method} ${new URL(error.request.url).pathname}`;
    const reason = error.message
      .replace(/ - https:\/\/docs\.github\.com\S*$/, "")
      .replace(/\s+/g, " ")
      .trim();
    super(
      `GitHub did not accept ${route} (${error.status}): ${reason.replace(/\.?$/, ".")} ${adviceFor(error)}`.trim(),
    );
    this.status = error.status;
    this.reason = reason;
  }
}

function adviceFor({ status, message }: RequestError): string {
  if (status === 401) return "The token is wrong or has expired; run again with a fresh one.";
  if (/rate limit/i.test(message) || status >= 500) return "Try again later.";
  if (/not permitted to create/i.test(message)) {
    return 'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings > Actions > General.';
  }
  return status === 403
    ? "The token needs write access to contents, issues, pull-requests and statuses."
    : "";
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
        const passing = renew || (repeatable && error.status >= 500);
        const waitMs = this.#rateLimitWait(error) ?? (passing ? 1_000 * tried : Infinity);
        if (tried === TRIES || waitMs > LONGEST_WAIT_MS) throw new GitHubError(error);
        await this.pause(waitMs);
      }
    }
  }

  /** A request that drew a rate limit did nothing, so even a write may be sent again. */
  #rateLimitWait({ status, message, response }: RequestError): number | undefined {
    if (status !== 403 && status !== 429) return undefined;
    const headers = response?.headers ?? {};
    if (headers["retry-after"] !== undefined) return Number(headers["retry-after"]) * 1_000;
    if (headers["x-ratelimit-remaining"] === "0") {
      return Math.max(
        1_000,
        Number(headers["x-ratelimit-reset"]) * 1_000 - this.#connection.clock.now().getTime(),
      );
    }
    return status === 429 || /rate limit/i.test(message) ? 60_000 : undefined;
  }
}
