import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createApp } from "../src/server.js";
import { openStore } from "../src/store.js";

async function start(t) {
  const file = join(mkdtempSync(join(tmpdir(), "links-")), "links.json");
  const server = createApp(openStore(file)).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  return (path, init) =>
    fetch(`http://127.0.0.1:${server.address().port}${path}`, { redirect: "manual", ...init });
}

test("a link redirects to its url", async (t) => {
  const call = await start(t);
  const created = await call("/links", { method: "POST", body: '{"url":"https://example.com/"}' });
  const response = await call(`/${(await created.json()).code}`);
  assert.equal(response.status, 301);
  assert.equal(response.headers.get("location"), "https://example.com/");
});

test("an unknown code is not found", async (t) => {
  const call = await start(t);
  assert.equal((await call("/nope")).status, 404);
});

const create = (call, ttlSeconds) =>
  call("/links", { method: "POST", body: JSON.stringify({ url: "https://example.com/", ttlSeconds }) });

test("a link lives for as long as it was asked to", async (t) => {
  const call = await start(t);
  const now = t.mock.method(Date, "now", () => 0);
  const { code } = await (await create(call, 60)).json();
  now.mock.mockImplementation(() => 59_999);
  const live = await call(`/${code}`);
  assert.deepEqual([live.status, live.headers.get("cache-control")], [302, "no-store"]);
  now.mock.mockImplementation(() => 60_000);
  assert.equal((await call(`/${code}`)).status, 410);
});

test("a lifetime is a whole number of seconds", async (t) => {
  const call = await start(t);
  for (const ttl of [0, 1.5, "60", null, 315_360_001]) assert.equal((await create(call, ttl)).status, 400);
});
