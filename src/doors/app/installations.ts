import { type Logger, Probot, ProbotOctokit } from "probot";
import type { Registration, Settings } from "./settings.ts";

/** A token is renewed this long before it expires, so that a slow fetch or a fast clock does no harm. */
const MARGIN_MS = 5 * 60_000;
const REQUEST_TIMEOUT_MS = 20_000;

/** Probot's client would send a failed write again blindly, and pace all installations as one. */
const PlainOctokit: typeof ProbotOctokit = ProbotOctokit.defaults({
  retry: { enabled: false },
  throttle: { enabled: false },
});

export function probotFor(registration: Registration, settings: Settings, log: Logger): typeof Probot {
  const { WEBHOOK_SECRET: secret, apiUrl: baseUrl } = settings;
  return Probot.defaults({ ...registration, secret, baseUrl, Octokit: PlainOctokit, log });
}

export interface Installation {
  id: number;
  installedAt: string;
}

interface Grant {
  token: Promise<string>;
  renewAt: number;
}

/** What the App asks of GitHub in its own name. */
export class Installations {
  readonly #probot: Probot;
  readonly #grants = new Map<number, Grant>();

  constructor(probot: Probot) {
    this.#probot = probot;
  }

  /** The name under which the App's own doings come back as events. */
  async login(): Promise<string> {
    const { data } = await (await this.#probot.auth()).rest.apps.getAuthenticated(timed());
    return `${data?.slug}[bot]`;
  }

  async list(): Promise<Installation[]> {
    const octokit = await this.#probot.auth();
    const all = await octokit.paginate(octokit.rest.apps.listInstallations, { per_page: 100, ...timed() });
    return all.flatMap(({ id, created_at, suspended_at }) =>
      suspended_at ? [] : { id, installedAt: created_at },
    );
  }

  /** Probot's own way to a bare token asks github.com, even for an App on an Enterprise Server. */
  token(installation: number): Promise<string> {
    const known = this.#grants.get(installation);
    if (known && Date.now() < known.renewAt) return known.token;
    const grant: Grant = {
      renewAt: Number.POSITIVE_INFINITY,
      token: this.#mint(installation).then(
        ({ token, expires_at }) => {
          const lifeMs = Date.parse(expires_at) - Date.now();
          grant.renewAt = Date.now() + Math.max(lifeMs - MARGIN_MS, lifeMs / 2);
          return token;
        },
        (error: unknown) => {
          grant.renewAt = 0;
          throw error;
        },
      ),
    };
    this.#grants.set(installation, grant);
    return grant.token;
  }

  /** For a token that GitHub has stopped taking before its time. */
  forget(installation: number): void {
    this.#grants.delete(installation);
  }

  async #mint(installation_id: number): Promise<{ token: string; expires_at: string }> {
    const { apps } = (await this.#probot.auth()).rest;
    return (await apps.createInstallationAccessToken({ installation_id, ...timed() })).data;
  }
}

function timed(): { request: { signal: AbortSignal } } {
  return { request: { signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) } };
}
