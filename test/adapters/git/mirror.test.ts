import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { afterEach, expect, test, vi } from "vitest";
import { openMirror } from "../../../src/adapters/git/mirror.ts";
import { repoAt } from "../../../src/adapters/git/repo.ts";
import { Problem } from "../../../src/engine/errors.ts";
import { makeRepo, tempDir } from "../../support/repos.ts";
import { serveGit } from "./git-server.ts";

const TOKEN = "first-test-token";
const encoded = (token: string) => btoa(`x-access-token:${token}`);

afterEach(() => vi.unstubAllEnvs());

async function setUp() {
  const source = makeRepo({ a: "0" });
  const [one, two] = [source.commit({ a: "1" }), source.commit({ a: "2" })];
  const server = await serveGit(source.dir, TOKEN);
  const token = vi.fn(async () => server.token);
  const scratch = tempDir();
  const clock = { now: () => new Date(), sleep: vi.fn(async () => {}) };
  const options = { dir: join(scratch, "owner/name.git"), url: server.url, token, clock };
  const mirror = await openMirror(options);
  const read = (commit: string) => repoAt(mirror.git, commit, () => false).read("a");
  function userConfig(text: string) {
    writeFileSync(join(scratch, "config"), text);
    vi.stubEnv("GIT_CONFIG_GLOBAL", join(scratch, "config"));
  }
  return { source, one, two, server, token, scratch, options, mirror, read, userConfig };
}

test("a commit arrives without its history, and only once, even after reopening", async () => {
  const { one, token, options, mirror, read } = await setUp();
  await mirror.fetch(one);
  expect(await read(one)).toBe("1");
  expect(await mirror.git.run(["rev-list", "--all"])).toBe(one);
  await (await openMirror(options)).fetch(one);
  expect(token).toHaveBeenCalledOnce();
});

test("fetches asked for together all succeed, and a repeated one is skipped", async () => {
  const { one, two, token, mirror, read } = await setUp();
  await Promise.all([two, one, two].map(mirror.fetch));
  expect([await read(one), await read(two)]).toEqual(["1", "2"]);
  expect(token).toHaveBeenCalledTimes(2);
});

test("each fetch uses the token of the moment", async () => {
  const { one, two, server, mirror, read } = await setUp();
  await mirror.fetch(one);
  server.token = "renewed-test-token";
  await mirror.fetch(two);
  expect(await read(two)).toBe("2");
});

test("a commit that an interrupted fetch left without its files is fetched again", async () => {
  const { source, two, mirror, read } = await setUp();
  const input = `${two}\n${source.git("rev-parse", `${two}^{tree}`)}\n`;
  const objects = join(source.dir, ".git/objects");
  await mirror.git.run(["pack-objects", "objects/pack/pack"], {
    input,
    env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: objects },
  });
  expect(await mirror.git.resolve(two)).toBe(two);
  await mirror.fetch(two);
  expect(await read(two)).toBe("2");
});

test("a failure gives git's reason, and the next fetch still works", async () => {
  const { one, mirror, read } = await setUp();
  await expect(mirror.fetch("1".repeat(40))).rejects.toThrow(/not our ref/);
  await expect(mirror.fetch("--all")).rejects.toThrow(/full commit sha/);
  await mirror.fetch(one);
  expect(await read(one)).toBe("1");
});

test("a fetch that may pass is tried four times, and one that is refused only once", async () => {
  const { one, two, server, token, options, mirror, read } = await setUp();
  await expect(mirror.fetch("1".repeat(40))).rejects.toThrow(/not our ref/);
  expect(options.clock.sleep).not.toHaveBeenCalled();
  server.failures = 3;
  await mirror.fetch(one);
  expect(await read(one)).toBe("1");
  server.failures = 4;
  await expect(mirror.fetch(two)).rejects.toThrow(/502/);
  expect(token).toHaveBeenCalledTimes(1 + 4 + 4);
});

test("a refused token is not in the error, even when the server repeats it", async () => {
  const { one, server, token, mirror } = await setUp();
  server.token = "another";
  token.mockResolvedValue(TOKEN);
  const error = await mirror.fetch(one).catch((caught: unknown) => caught);
  expect(error).toBeInstanceOf(Problem);
  expect(inspect(error)).toContain("403");
  for (const secret of [TOKEN, encoded(TOKEN)]) expect(inspect(error)).not.toContain(secret);
});

test("the token is in no file, not even a trace of arguments, headers and settings", async () => {
  const { one, scratch, mirror } = await setUp();
  for (const trace of ["GIT_TRACE", "GIT_TRACE_CURL", "GIT_TRACE2"]) vi.stubEnv(trace, join(scratch, trace));
  vi.stubEnv("GIT_TRACE2_CONFIG_PARAMS", "http.*");
  vi.stubEnv("GIT_TRACE_REDACT", "0");
  await mirror.fetch(one);
  const files = readdirSync(scratch, { recursive: true, withFileTypes: true }).filter((e) => e.isFile());
  const written = files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1")).join();
  expect(written).toContain("--depth=1");
  for (const secret of [TOKEN, encoded(TOKEN)]) expect(written).not.toContain(secret);
});

test("an expired token starts no prompt and no credential helper", async () => {
  const { one, token, scratch, mirror, userConfig } = await setUp();
  const helper = join(scratch, "helper");
  writeFileSync(helper, '#!/bin/sh\ntouch "$0.ran"\n', { mode: 0o755 });
  userConfig(`[credential]\nhelper=${helper}\n[core]\naskPass=${helper}\n`);
  vi.stubEnv("GIT_ASKPASS", helper);
  token.mockResolvedValue("expired");
  await expect(mirror.fetch(one)).rejects.toThrow(/token may read the repository/);
  expect(existsSync(`${helper}.ran`)).toBe(false);
});

test("a user's own header and URL rewriting do not get in the way", async () => {
  const { one, server, scratch, mirror, read, userConfig } = await setUp();
  userConfig(
    `[http]\nextraHeader=Authorization: Basic eA==\n[url "${scratch}"]\ninsteadOf=${server.origin}\n`,
  );
  await mirror.fetch(one);
  expect(await read(one)).toBe("1");
});

test("the token does not follow a redirect", async () => {
  const { source, one, server, mirror } = await setUp();
  const other = await serveGit(source.dir, TOKEN);
  server.redirectTo = other.origin;
  await expect(mirror.fetch(one)).rejects.toThrow(/301/);
  expect(other.requests).toBe(0);
});

test.each([
  ["refuses to find bare repositories", "[safe]\nbareRepository = explicit", {}],
  [
    "makes new repositories with SHA-256",
    "[init]\ndefaultObjectFormat = sha256",
    { GIT_DEFAULT_HASH: "sha256" },
  ],
  ["refuses old, ill-formed objects", "[transfer]\nfsckObjects = true\n[fetch]\nfsckObjects = true", {}],
])("a mirror works where git %s", async (_, config, env) => {
  const { source, two, options, scratch, userConfig } = await setUp();
  const text = source.git("cat-file", "commit", two).replace(/[+-]\d{4}$/m, "+051800");
  writeFileSync(join(scratch, "commit"), `${text}\n`);
  const odd = source.git("hash-object", "-w", "-t", "commit", "--literally", join(scratch, "commit"));
  source.git("update-ref", "HEAD", odd);
  userConfig(config);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);

  const mirror = await openMirror({ ...options, dir: join(scratch, "new.git") });
  await mirror.fetch(odd);
  const repo = repoAt(mirror.git, odd, () => false);
  expect(await repo.read("a")).toBe("2");
  expect((await repo.search({ pattern: "2", regex: false, under: "", limit: 1 })).matches).toHaveLength(1);
});

test("settings that git is given in the environment reach a fetch too", async () => {
  const { one, mirror } = await setUp();
  vi.stubEnv("GIT_CONFIG_COUNT", "1");
  vi.stubEnv("GIT_CONFIG_KEY_0", "protocol.http.allow");
  vi.stubEnv("GIT_CONFIG_VALUE_0", "never");
  await expect(mirror.fetch(one)).rejects.toThrow("not allowed");
});
