import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { FileChanges } from "./git/commit.ts";
import { readFolder } from "./git/folder.ts";
import { publishedSchema } from "./graphql/schema.ts";
import { usedUp } from "./http/allowance.ts";
import { type Api, send, serveApi } from "./http/api.ts";
import type { Interceptor } from "./http/intercept.ts";
import { isGitTraffic, serveGit } from "./http/smart-http.ts";
import { uploads } from "./http/uploads.ts";
import { ACTIONS_BOT } from "./state/access.ts";
import { type App, addApp } from "./state/apps.ts";
import { Hub, type NewRepository } from "./state/hub.ts";
import { type TestRepo, testRepo } from "./test-repo.ts";

export type { ApiRequest, LoggedRequest } from "./http/exchange.ts";
export type { Interceptor } from "./http/intercept.ts";
export type { TestRepo } from "./test-repo.ts";

export interface RepoOptions extends NewRepository {
  /** A folder whose files make the first commit. */
  from?: string;
  /** Laid over `from`. With neither, the repository is empty. */
  files?: FileChanges;
}

export type GitHub = Awaited<ReturnType<typeof startGitHub>>;

/**
 * A stand-in GitHub on a loopback port: REST, GraphQL and git, over real bare repositories.
 * It runs in the test's own process, so whatever talks to it must be started asynchronously.
 */
export async function startGitHub({ now = () => new Date(), enterprise = false } = {}) {
  const hub = new Hub(await mkdtemp(join(tmpdir(), "stand-in-github-")), now);
  if (enterprise) hub.apiRoot = "/api/v3";
  const api: Api = { hub, schema: await publishedSchema(), hooks: new Set(), log: [] };
  const git: Omit<Api, "schema"> = { hub, hooks: new Set(), log: [] };
  const faults: unknown[] = [];

  const uploaded = uploads();

  const server = createServer((incoming, response) => {
    if (uploaded.serve(incoming, response)) return;
    const served = isGitTraffic(incoming)
      ? serveGit(git, incoming, response)
      : serveApi(api, incoming, response);
    served.catch((error: unknown) => {
      // A client that hangs up in mid-request is no fault of the server's.
      if (incoming.complete) faults.push(error);
      send(response, { status: 500, body: { message: `The stand-in GitHub failed: ${error}` } });
    });
  });
  // On a busy machine, closing idle connections would race with clients that reuse them.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = server.address();
  if (!address || typeof address === "string") throw new Error("The stand-in GitHub got no port.");
  hub.url = `http://127.0.0.1:${address.port}`;

  return {
    url: hub.url,
    token: hub.issueToken(ACTIONS_BOT),
    /** A new personal token, or an installation's when the login ends in `[bot]`. `permissions` narrows it. */
    tokenFor: (login: string, permissions?: Record<string, string>) => hub.issueToken(login, permissions),
    /** From now on the token draws a 401, as an expired one does. */
    revoke: (token: string) => void hub.tokens.delete(token),
    /** Its installations are on whole accounts, and their tokens expire by the real clock. */
    registerApp(options: Partial<App> = {}) {
      const app = addApp(hub, options);
      const install = (owner: string) => {
        const installation = { id: hub.nextId(), app, owner, createdAt: hub.now(), suspended: false };
        hub.installations.push(installation);
        return installation;
      };
      return Object.assign(app, { install, tokens: () => [...hub.grants.keys()] });
    },
    requests: api.log,
    gitRequests: git.log,
    /** Returns the address that GitHub would put in the issue's text. */
    upload: (content: Buffer | { redirect: string }) => hub.url + uploaded.add(content),
    downloads: uploaded.requests,

    /** Hooks run in the order they were added, before the token is checked. */
    intercept(hook: Interceptor): () => void {
      api.hooks.add(hook);
      return () => void api.hooks.delete(hook);
    },

    /** Until then, by the server's clock, these APIs answer that the hourly allowance is used up. */
    useUp: (apis: Parameters<typeof usedUp>[0], resetMs: number) =>
      void api.hooks.add(usedUp(apis, resetMs, now)),

    /** `intercept`, for git over HTTP. */
    interceptGit(hook: Interceptor): () => void {
      git.hooks.add(hook);
      return () => void git.hooks.delete(hook);
    },

    /** Returns a function that puts every repository back as it is now, any number of times. */
    checkpoint: () => hub.checkpoint(),

    async createRepo(options: RepoOptions = {}): Promise<TestRepo> {
      const repo = testRepo(hub.addRepo(options));
      const files = { ...(options.from ? readFolder(options.from) : {}), ...options.files };
      if (Object.keys(files).length > 0) repo.push({ files, message: "Initial commit" });
      return repo;
    },

    /** Rejects if the server or a hook threw, since a client that retries would hide that. */
    async close(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      await rm(hub.root, { recursive: true, force: true, maxRetries: 3 });
      if (faults.length > 0) throw faults[0];
    },
  };
}
