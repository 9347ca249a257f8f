import { expect, test } from "vitest";
import { CONCERNED } from "../support/drafts.ts";
import { panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

test("an answer about access that breaks off is asked for again, and makes nobody an outsider", async () => {
  const w = await world();
  const stop = w.github.intercept(async ({ path }, proceed) => {
    if (!path.endsWith("/permission")) return undefined;
    stop();
    return { ...(await proceed()), halfway: "cut" };
  });
  await w.label();
  expect(w.pull().merged).toBe(true);
});

test.each(["RATE_LIMIT", "RATE_LIMITED"])(
  "GraphQL's %s is waited out for as long as it says",
  async (type) => {
    const w = await world();
    const stop = w.github.intercept(({ operation }) => {
      if (operation !== "createCommitOnBranch") return undefined;
      stop();
      const errors = [{ type, message: "API rate limit already exceeded" }];
      return { status: 200, headers: { "retry-after": "7" }, body: { errors } };
    });
    await w.label();
    expect(w.clock.waits).toContain(7_000);
    expect(w.pull().merged).toBe(true);
  },
);

test("a comparison that lists no files keeps the gate shut", async () => {
  const w = await world();
  w.github.intercept(async ({ path }, proceed) => {
    if (!path.includes("/compare/")) return undefined;
    const answer = await proceed();
    return { ...answer, body: { ...answer.body, files: undefined } };
  });
  await w.label();
  expect(w.pull().merged).toBe(false);
  expect(w.lights()).toEqual(["success", "failure"]);
});

test("a status comment that is deleted while the panel works is posted anew", async () => {
  const w = await world();
  let deleted = false;
  w.model.respond = panel({
    audit: () => {
      const { comments } = w.pull();
      deleted = comments.splice(0, comments.length).length > 0;
    },
  });
  await w.label();
  expect(deleted).toBe(true);
  expect(w.status()).toContain("### Merged");
  expect(w.repo.commentsOn(2)).toHaveLength(1);
});

test("after a failure that follows the merge, the advice starts no second session", async () => {
  const w = await world();
  const stop = w.github.intercept(({ operation }) =>
    operation === "issues.updateComment" && w.pull().merged ? { status: 502, body: {} } : undefined,
  );
  await expect(w.label()).rejects.toThrow(/502/);
  expect(w.repo.commentsOn(1).at(-1).body).toContain("comment `/plan resume`");
  stop();
  await w.say("/plan resume", { on: 1 });
  expect(w.status()).toContain("### Merged");
  expect(w.repo.pulls).toHaveLength(1);
});

test("a config that is a link to a file of the repository is read", async () => {
  const w = await world();
  const link = { symlink: "../council.yml" };
  w.repo.push({ files: { "council.yml": "merge: manual", ".github/plan-council.yml": link } });
  await w.label();
  expect(w.pull()).toMatchObject({ merged: false, draft: false });
});

test.each([403, 429])(
  "a burst of writes that draws %i waits as told, and posts nothing twice",
  async (status) => {
    const w = await world({ respond: panel(CONCERNED) });
    let writes = 0;
    const limited = { status, headers: { "retry-after": "9" }, body: { message: "Slow down." } };
    const refused: string[] = [];
    w.github.intercept(({ write, path, body }) => {
      if (!write || ++writes % 3 !== 0) return undefined;
      // Commits and posts interleave, so one request can be the third each time. It has four tries.
      const request = JSON.stringify([path, body]);
      if (refused.filter((earlier) => earlier === request).length === 3) return undefined;
      refused.push(request);
      return limited;
    });
    await w.label();
    expect(refused.length).toBeGreaterThan(5);
    expect(w.clock.waits.filter((ms) => ms === 9_000)).toHaveLength(refused.length);
    expect(w.pull().merged).toBe(true);
    expect(
      [w.repo.commentsOn(1), w.repo.commentsOn(2), w.repo.reviewsOn(2)].map(({ length }) => length),
    ).toEqual([1, 1, 2]);
  },
);
