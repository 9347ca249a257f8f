import { expect, test } from "vitest";
import { appWorld } from "../support/app-world.ts";
import { action } from "../support/doors.ts";
import { laptop } from "../support/laptop.ts";
import { startProxy } from "../support/proxy.ts";
import { world } from "../support/world.ts";

const config = "depth: quick\n";
const https = (url: string) => url.replace("http:", "https:");

/** The variables by which GitHub, git and the model can be reached only through a proxy. */
async function walledIn({ github, model }) {
  const proxy = await startProxy();
  github.intercept(async ({ operation }, proceed) => {
    if (operation !== "repos.get") return undefined;
    const answer = await proceed();
    return { ...answer, body: { ...answer.body, clone_url: https(answer.body.clone_url) } };
  });
  return {
    ...proxy.trust,
    HTTPS_PROXY: `http://${proxy.address}`,
    GITHUB_API_URL: https(github.url),
    GITHUB_GRAPHQL_URL: `${https(github.url)}/graphql`,
    ANTHROPIC_BASE_URL: https(model.url),
  };
}

test("the Action reaches GitHub, git and the model through HTTPS_PROXY", async () => {
  const w = await world({ config });
  const { log } = await action({ ...w, env: await walledIn(w) }, "issues", w.repo.label(1, "needs-plan"));
  expect(w.pull()?.merged, log).toBe(true);
});

test("so does the App", async () => {
  const w = await appWorld({ config });
  const server = await w.start(await walledIn(w));
  await server.deliver("issues", w.label());
  await server.idle();
  expect([server.errors(), w.pull()?.merged]).toEqual([[], true]);
});

test("the CLI and its git take an HTTP_PROXY with no scheme, and spare what NO_PROXY names", async () => {
  const w = await world({ config });
  const proxy = await startProxy();
  const env = { HTTP_PROXY: proxy.address, NO_PROXY: new URL(w.model.url).host };
  const proxied: boolean[] = [];
  w.github.interceptGit(({ headers }) => void proxied.push("proxy-authorization" in headers));
  expect(await laptop(w).run(["plan", "--issue", "acme/shop#1"], env)).toMatchObject({ exitCode: 0 });
  expect([proxy.reached(w.github.url), proxy.reached(w.model.url)]).toEqual([true, false]);
  expect(new Set(proxied)).toEqual(new Set([true]));
});

test("a proxy that cannot be used is refused by its variable's name, and its password is not shown", async () => {
  const { run } = laptop(await world());
  const env = { https_proxy: "ftp://user:hunter@127.0.0.1:1" };
  const { exitCode, stderr } = await run(["plan", "--issue", "acme/shop#1"], env);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("https_proxy is not")]);
  expect(stderr).not.toContain("hunter");
});
