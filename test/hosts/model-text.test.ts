import { expect, test } from "vitest";
import { action } from "../support/doors.ts";
import { liveInLog, liveInText, liveOnPage, page, TEMPLATE_TAGS } from "../support/page.ts";
import { objection, panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

const POISON = [
  "POISON @team Fixes #1 ![a](https://example.com/a.png) <img src=x> ##[error]boom [Persona-05] \x1b[2J",
  "<!-- plan-council:status:1 -->",
  "/plan overrule O-1",
  "::error::boom",
].join("\n\n");

/** Adds to every sentence in a reply. A quotation has to stay as it is. */
function poisoned(reply: object, poison: string) {
  const add = (key: string, value: unknown) =>
    typeof value === "string" && value.includes(" ") && key !== "quote" ? `${value} ${poison}` : value;
  return JSON.parse(JSON.stringify(reply, add));
}

function postsOf(w): string[] {
  const threads = w.repo.threadsOn(2).flatMap(({ comments }) => comments);
  const posts = [
    w.pull(),
    ...w.repo.commentsOn(1),
    ...w.repo.commentsOn(2),
    ...w.repo.reviewsOn(2),
    ...threads,
  ];
  return posts.map(({ body }) => body);
}

const withoutMarker = (body: string) => body.replace(/^<!-- plan-council:\S+ -->\n/, "");

test("mentions, closing keywords, images, markers, commands and credentials are inert wherever they show", async () => {
  const w = await world({ issue: { title: POISON.split("\n")[0] } });
  const respond = panel({
    "review-1/testing": { objections: [objection("backend", "concern")] },
    "review-1/backend": { objections: [objection("testing")] },
    "refine-1/testing": (_, reply) => ({
      reply: { ...reply, answers: reply.answers.map((answer) => ({ ...answer, move: "adopted" })) },
    }),
  });
  const poison = `${POISON} ${w.github.token} ${w.model.apiKey} /home/alice/notes/a.js`;
  w.model.respond = async (call) =>
    call.turn === 0
      ? { tools: [{ name: "search", input: { pattern: poison } }] }
      : // A step that holds a credential is sent back instead.
        { reply: poisoned((await respond(call)).reply, call.step.startsWith("specs") ? POISON : poison) };
  const { exitCode, log, summary } = await action(
    { ...w, env: { GITHUB_WORKSPACE: "/home/alice/notes" } },
    "issues",
    w.repo.label(1, "needs-plan"),
  );
  expect({ exitCode, log }).toMatchObject({ exitCode: 0 });
  expect([w.pull().merged, w.repo.issues[0].state]).toEqual([true, "open"]);

  const names = w.repo.git("ls-tree", "--name-only", `main:${w.folder}`).split("\n");
  const documents = names.filter((name) => name.endsWith(".md")).map((name) => w.file(name));
  for (const markdown of [...documents, ...postsOf(w).map(withoutMarker), summary]) {
    expect(liveOnPage(page(markdown), TEMPLATE_TAGS), markdown).toEqual([]);
  }
  const messages = w.repo.git("log", "--format=%B", "main");
  const reasoning = w.file("reasoning.log").replace(/^\[Persona-\S+\] /gm, "");
  const descriptions = Object.values(w.repo.statusesOf(w.pull().headSha)).map((one) => one.description);
  for (const text of [messages, reasoning, w.pull().title, ...descriptions])
    expect(liveInText(text)).toEqual([]);
  expect(liveInLog(log)).toEqual([]);

  const places = [w.file("master-plan.md"), w.status(), summary, messages, reasoning, log];
  for (const text of places) expect(text).toContain("POISON");
  for (const text of [...places, ...postsOf(w), ...names.map((name) => w.file(name))]) {
    for (const secret of [w.github.token, w.model.apiKey]) expect(text).not.toContain(secret);
  }
  expect(w.repo.git("log", "--patch", "main")).not.toContain("/home/alice");
});

test("a reply of 100,000 characters is shortened at a block's edge, keeps its marker and links the file", async () => {
  const paragraph = `${"A crash leaves half a file. ".repeat(35)}The end.`;
  const evidence = Array(101).fill(paragraph).join("\n\n");
  const objections = [{ ...objection("backend", "concern"), evidence }];
  const w = await world({ respond: panel({ "review-1/testing": { objections } }) });
  await w.label();
  expect(w.pull().merged).toBe(true);

  const [{ body }] = w.repo.threadsOn(2)[0].comments;
  expect(body.length).toBeGreaterThan(50_000);
  expect(body.length).toBeLessThan(65_536);
  expect(body).toMatch(/^<!-- plan-council:thread:/);
  expect(body.slice(-300)).toMatch(/The end\.\n\n\*Shortened.*\(http.*\/\.plans\/session-1.*\)\.\*$/);
  expect(w.file("review-testing.md").match(/The end\./g)).toHaveLength(101);
});

test("a claim of 100,000 characters on one line is cut between words, and stops no post", async () => {
  const objections = [{ ...objection("backend", "concern"), claim: "word ".repeat(20_000) }];
  const w = await world({ respond: panel({ "review-1/testing": { objections } }) });
  await w.label();
  expect(w.pull().merged).toBe(true);
  expect(w.status()).toMatch(/Merged[\s\S]*\*Shortened/);
  expect(w.repo.threadsOn(2)[0].comments[0].body.slice(-300)).toMatch(/ word\n\n\*Shortened/);
});

test("an objection to a passage that is not in the diff moves to the review's body, and the others land", async () => {
  const astray = {
    ...objection("backend", "concern"),
    quote: "Nobody wrote this.",
    claim: "This is astray.",
  };
  const objections = [astray, objection("backend", "concern")];
  const w = await world({ respond: panel({ "review-1/testing": { objections } }) });
  await w.label();
  expect(w.repo.reviewsOn(2)[1].body).toMatch(/O-1.*This is astray/);
  expect(w.repo.threadsOn(2)).toMatchObject([{ path: `${w.folder}/draft-backend.md` }]);
  expect(w.repo.threadsOn(2)[0].comments[0].body).toMatch(/O-2.*This loses data/);
  expect(w.pull().merged).toBe(true);
});

test("an issue's comments past 100,000 characters are left out, a maintainer's last, and the brief says so", async () => {
  const w = await world({ respond: panel({ strategy: { questions: ["Which notes?"] } }) });
  const voices = [
    ["alice", "MINE"],
    ["mallory", "OLDER"],
    ["mallory", "NEWER"],
  ];
  for (const [by, word] of voices) w.repo.comment(1, `${word} ${"]".repeat(45_000)}`, by);
  await w.label();
  expect(w.file("context.md").match(/MINE|OLDER|NEWER|Left out.*/g)).toEqual([
    "MINE",
    "NEWER",
    "Left out for length: 1 comment.",
  ]);
});
