import { describe, expect, test } from "vitest";
import { CONCERNED } from "../support/drafts.ts";
import { meanwhile, panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

const QUICK = "depth: quick\n";
const quick = (options = {}) => world({ config: QUICK, ...options });

/** Answers the first requests for an operation in GitHub's place. */
function refuse(w, name: string, status: number, body: object | Buffer, times = 1) {
  let left = times;
  return w.github.intercept(({ operation }) =>
    operation === name && left-- > 0 ? { status, body } : undefined,
  );
}
const sent = (w, name: string) => w.github.requests.filter(({ operation }) => operation === name);
const said = (w, on = 1) => w.repo.commentsOn(on).at(-1).body;
const branches = (w) => w.repo.git("branch", "--format=%(refname:short)").split("\n");

describe("a merge", () => {
  test.each([
    [409, "Head branch was modified. Review and try the merge again.", 3],
    [405, "Merge already in progress", 5],
    [405, 'Repository rule violations found\n\nRequired status check "plan-council/audit" is expected.', 3],
    [405, "A conversation must be resolved before this pull request can be merged.", 1],
  ])("outlasts a passing %i: %s", async (status, message, times) => {
    const w = await quick();
    refuse(w, "pulls.merge", status, { message }, times);
    await w.label();
    expect(w.status()).toContain("### Merged");
  });

  test("that fails outright says so in the status comment, and can be resumed", async () => {
    const w = await quick();
    refuse(w, "pulls.merge", 403, { message: "Resource not accessible by integration" });
    await expect(w.label()).rejects.toThrow("403");
    expect(w.status()).toMatch(/### Failed[\s\S]*not accessible[\s\S]*`\/plan resume`/);
    await w.say("/plan resume");
    expect(w.status()).toContain("### Merged");
  });
});

test("statuses that are refused in mid-session do not keep the failure out of the comment", async () => {
  const w = await quick();
  const message = "Resource not accessible by integration";
  w.model.respond = panel({
    audit: meanwhile(() => refuse(w, "repos.createCommitStatus", 403, { message }, 99)),
  });
  await expect(w.label()).rejects.toThrow("403");
  expect(w.status()).toContain("### Failed");
});

describe("a session's branch", () => {
  test("and its commits may take a moment to be known everywhere", async () => {
    const w = await quick({ settings: { lag: 2 } });
    await w.label();
    expect(w.status()).toContain("### Merged");
  });

  test.each([
    ["plan", (w) => w.label()],
    ["plan/session-1/old", (w) => w.label()],
    ["council", (w) => w.say("/council Is it worth it?")],
  ])("cannot be made beside a branch named %s, which is named", async (name, ask) => {
    const w = await quick();
    w.repo.git("branch", name);
    await expect(ask(w)).rejects.toThrow(`The branch ${name} is in the way`);
    expect(said(w)).toContain("Rename or delete");
  });

  test("that a ruleset will not have made is refused by the rule's name", async () => {
    const w = await quick({ settings: { listedRules: { plan: [{ type: "creation" }] } } });
    await expect(w.label()).rejects.toThrow(/\(creation\).*Exclude plan\/\*/);
  });

  test("whose first commit breaks a rule is not left behind, and the rule is named", async () => {
    const w = await quick({ settings: { commitPattern: /^feat/ } });
    await expect(w.label()).rejects.toThrow(/must match a given regex pattern: \^feat.*Exclude plan\/\*/);
    expect(said(w)).not.toContain("write access");
    expect([branches(w), w.asked()]).toEqual([["main"], []]);
  });

  test.each(["github-actions[bot]", "alice"])(
    "is signed off by %s, its author, with signoff: true",
    async (login) => {
      const w = await world({
        config: `${QUICK}signoff: true`,
        settings: { commitPattern: /^Signed-off-by: /m },
      });
      await w.label("alice", { token: w.github.tokenFor(login) });
      const log = (format: string, ...range: string[]) =>
        new Set(
          w.repo
            .git("log", `--format=${format}`, "--grep=^Plan-Session:", ...range)
            .split("\n")
            .filter(Boolean),
        );
      expect(log("%(trailers:key=Signed-off-by,valueonly)", "main")).toEqual(log("%an <%ae>", w.branch));
      expect(w.repo.git("log", "-1", "--format=%B", "main")).toContain(`Signed-off-by: ${login} <`);
    },
  );

  test("that is given a huge file fails by the file's name, and goes on once it is removed", async () => {
    const w = await quick();
    const path = `${w.folder}/dump.sql`;
    const push = (content: string | null) => w.repo.push({ branch: w.branch, files: { [path]: content } });
    w.model.respond = panel({ strategy: meanwhile(() => push("A line.\n".repeat(2 ** 21))) });
    await expect(w.label()).rejects.toThrow(`${path} has 16 MiB`);
    expect(w.status()).toContain("### Failed");
    push(null);
    w.model.respond = panel();
    await w.say("/plan resume");
    expect(w.status()).toContain("### Merged");
  });

  test("that is deleted in mid-run stays deleted, and the label that is advised starts afresh", async () => {
    const w = await quick();
    w.model.respond = panel({ audit: meanwhile(() => w.repo.git("branch", "-D", w.branch)) });
    await expect(w.label()).rejects.toThrow("has no branch any more");
    for (const text of [w.status(), said(w)]) {
      expect(text).toContain("remove the `needs-plan` label and add it again");
      expect(text).not.toContain("/plan resume");
    }
    w.model.respond = panel();
    await w.label();
    expect(w.repo.pulls.map(({ merged }) => merged)).toEqual([false, true]);
  });
});

test("where drafts are not allowed, the pull request is an ordinary one", async () => {
  const w = await quick({ settings: { draftsOff: true } });
  await w.label();
  expect(w.status()).toContain("### Merged");
});

describe("a review", () => {
  test.each([
    [422, { message: "Unprocessable Entity", errors: ["was submitted too quickly"] }],
    [
      403,
      { message: "You have triggered an abuse detection mechanism. Please retry your request again later." },
    ],
  ])(
    "that draws %i for coming too fast is sent again a minute later, with its line comments",
    async (status, body) => {
      const w = await world({ respond: panel(CONCERNED) });
      refuse(w, "pulls.createReview", status, body, 2);
      await w.label();
      expect(w.clock.waits.filter((ms) => ms >= 60_000 && ms < 600_000)).toHaveLength(2);
      expect([w.pull().merged, w.repo.threadsOn(2).length]).toEqual([true, 2]);
    },
  );

  test("becomes a comment while the token's owner has one unsent, and is not posted again later", async () => {
    const w = await world({ config: "merge: manual" });
    const as = { token: w.github.tokenFor("alice") };
    let unsent = { state: "" };
    w.model.respond = panel({ ...CONCERNED, security: meanwhile(() => (unsent = w.repo.startReview(2))) });
    await w.label("alice", as);
    expect(w.status()).toContain("### Ready to merge");
    const asComments = () => w.repo.commentsOn(2).filter(({ body }) => body.includes("plan-council:review:"));
    expect(asComments()).toHaveLength(2);

    unsent.state = "COMMENTED";
    await w.say("/plan resume", { as });
    expect([asComments().length, w.repo.reviewsOn(2).length]).toEqual([2, 1]);
  });

  test("thread's reply becomes a comment too", async () => {
    const w = await world({ config: `${QUICK}merge: manual` });
    const as = { token: w.github.tokenFor("alice") };
    await w.label("alice", as);
    w.remark("/plan overrule O-9 no");
    w.repo.startReview(2);
    await w.say("/plan resume", { as });
    await w.say("/plan resume", { as });
    expect(w.answers().filter((text) => text.includes("O-9"))).toHaveLength(1);
  });
});

describe("the session goes on from its pull request when the issue", () => {
  test.each([
    ["is locked", (w) => w.repo.lock(1)],
    [
      "has all the comments that GitHub allows",
      (w) => Array.from({ length: 2_500 }, () => w.repo.comment(1, "+1", "bob")),
    ],
  ])("%s", async (_, happen) => {
    const w = await quick();
    happen(w);
    await w.label();
    expect(w.status()).toContain("### Merged");
    // The issue's old comments are paged through at the start, and not again at each step.
    expect(sent(w, "repository").length).toBeLessThan(90);
  });

  test.each([
    ["is deleted", (w) => w.repo.deleteIssue(1)],
    ["is transferred out of reach", (w) => w.repo.transferIssue(1, "other/private#7")],
  ])("%s", async (_, happen) => {
    const w = await quick();
    w.model.respond = panel({ strategy: meanwhile(() => happen(w)) });
    await w.label();
    expect(w.status()).toContain("### Merged");
  });

  test("is locked, and a command there is answered on the pull request, once", async () => {
    const w = await world({ config: `${QUICK}merge: manual` });
    await w.label();
    w.repo.lock(1);
    await w.say("/plan overrule O-9 no", { on: 1 });
    await w.redeliver();
    expect(w.answers().filter((text) => text.includes("O-9"))).toHaveLength(1);
  });
});

test("a council on a locked issue spends nothing, and says to unlock it", async () => {
  const w = await quick();
  w.repo.lock(1);
  await expect(w.say("/council Is it worth it?")).rejects.toThrow("Unlock the conversation");
  expect(w.asked()).toEqual([]);
});

test.each([[["rest"]], [["graphql"]], [["rest", "graphql"]]])(
  "when the hourly allowance of %j runs out, the time is named, and the same event goes on then",
  async (apis) => {
    const w = await quick();
    const reset = Math.ceil(w.clock.now().getTime() / 60_000 + 20) * 60_000;
    w.model.respond = panel({ "draft/backend": meanwhile(() => w.github.useUp(apis, reset)) });
    await expect(w.label()).rejects.toMatchObject({
      message: expect.stringContaining(`${new Date(reset).toISOString().slice(11, 16)} UTC`),
      retryAt: new Date(reset),
    });
    // Either allowance is enough to say so.
    if (apis.length === 1) expect(w.status()).toMatch(/### Failed[\s\S]*The limit lifts at/);
    w.clock.skip(21 * 60_000);
    await w.redeliver();
    expect(w.status()).toContain("### Merged");
  },
);

describe("the request", () => {
  test("costs few look-ups though 1,200 people commented, and its maintainer is still known", async () => {
    const w = await quick({ repo: { collaborators: { alice: "write", bob: "write" } } });
    for (let nth = 0; nth < 1_200; nth++) {
      w.repo.comment(1, "+1", `fan${nth}`);
      if (nth === 600) w.repo.comment(1, "OK", "bob");
    }
    await w.label();
    expect(sent(w, "repos.getCollaboratorPermissionLevel").length).toBeLessThan(60);
    expect(w.file("context.md")).toContain("Comment by `bob` (maintainer)");
  });

  test("is stopped by a maintainer who looks like an outsider, though a crowd gave commands first", async () => {
    const w = await quick({
      settings: { privateMembers: ["bob"] },
      repo: { collaborators: { alice: "write", bob: "write" } },
    });
    const crowd = () => {
      for (let nth = 0; nth < 400; nth++) w.repo.comment(2, "/plan revise mine", `fan${nth}`);
      w.repo.comment(2, "/plan stop", "bob");
    };
    w.model.respond = panel({ strategy: meanwhile(crowd) });
    await w.label();
    expect(sent(w, "repos.getCollaboratorPermissionLevel").length).toBeLessThan(110);
    expect(w.status()).toContain("Stopped by bob");
  });

  test("counts a comment that was edited after the label", async () => {
    const w = await quick();
    const { comment } = w.repo.comment(1, "Keep them short.");
    const labelled = w.repo.label(1, "needs-plan");
    w.clock.skip(3_000);
    w.repo.editComment(comment.id, "Keep them long.");
    await w.deliver("issues", labelled);
    expect(w.file("context.md")).toContain("edited after the plan was asked for: 1 comment");
    expect(w.file("context.md")).not.toContain("Keep them");
  });
});

test.each([
  [403, { message: "Repository was archived so is read-only." }, /read-only\. Unarchive/],
  [403, { message: "Resource protected by organization SAML enforcement." }, /enforcement\.$/],
  [503, Buffer.from(`<!DOCTYPE html>${"<p>Unicorn!</p>".repeat(999)}`), /^.{0,200}Try again later\.$/],
])("a refusal is brief, and advises only what would help (%#)", async (status, body, message) => {
  const w = await quick();
  refuse(w, "git.createRef", status, body, 99);
  await expect(w.label()).rejects.toThrow(message);
});
