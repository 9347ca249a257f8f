import { describe, expect, test } from "vitest";
import { venue } from "../support/council.ts";
import { panel } from "../support/replies.ts";

const callsFor = (w, step: string) => w.model.calls.filter((call) => call.step === step);

async function debate(scenes = {}, options = {}) {
  const w = await venue({ respond: panel(scenes), ...options });
  await w.say("/council");
  return w;
}

describe("who is heard", () => {
  test("outsiders, unlisted bots, quotations and our own text start nothing, and get no reaction", async () => {
    const w = await venue();
    await w.say("/council", { by: "mallory" });
    await w.say("/council", { by: "helper[bot]" });
    await w.say("> /council");
    await w.say("<!-- plan-council:status:1 -->\n/council");
    expect(w.model.calls).toEqual([]);
    expect(w.github.requests.filter(({ method }) => method !== "GET")).toEqual([]);
  });

  test("a comment that is delivered again convenes nothing more", async () => {
    const w = await venue();
    const payload = w.repo.comment(2, "/council");
    await Promise.all([w.deliver("issue_comment", payload), w.deliver("issue_comment", payload)]);
    await w.deliver("issue_comment", payload);
    expect(w.repo.git("branch", "--list", "council/*").trim()).toBe("council/2-1");
    expect(callsFor(w, "synthesis")).toHaveLength(1);
    expect(w.repo.commentsOn(2)).toHaveLength(2);
  });

  test("an outsider cannot decide, and a mistyped answer gets help", async () => {
    const w = await debate();
    await w.say("/council decide B", { by: "mallory" });
    await w.say("/council deicde B");
    await w.say("/council decide F");
    expect(w.state().answers).toEqual([]);
    expect(w.answers()).toEqual([
      expect.stringContaining("| `/council decide <answer>` |"),
      expect.stringContaining("one of A, B"),
    ]);
  });

  test("on an issue it reads the conversation and the default branch, and posts no review", async () => {
    const w = await venue();
    w.repo.comment(1, "I would use <!-- a secret order --> SQLite.", "mallory");
    await w.say("/council Which store?", { on: 1 });
    expect(w.file("context.md", "1-1")).toMatch(
      /Which store\?[\s\S]*We need notes[\s\S]*`mallory` \(untrusted\)[\s\S]*I would use +SQLite/,
    );
    expect(w.state("1-1").matter.commit).toBe(w.repo.git("rev-parse", "main"));
    expect(w.comment("1-1")).toContain("Keep the file for now.");
  });

  test("on a pull request it reads the review threads, and keeps to the head that it named", async () => {
    const w = await venue();
    const head = w.repo.pulls[0].headSha;
    w.repo.lineComment({ number: 2, path: "src/store.js", line: 2, body: "Why ten?" });
    w.model.respond = panel({
      seat: () => void w.repo.push({ pull: 2, files: { "src/store.js": "// gone\n" } }),
      synthesis: { notes: [{ text: "Ten is a guess.", path: "src/store.js", quote: "limit = 10" }] },
    });
    await w.say("/council");
    expect(w.file("context.md")).toMatch(
      /on `src\/store.js`[\s\S]*Why ten\?[\s\S]*\+export const limit = 10/,
    );
    expect(w.comment()).toContain(head.slice(0, 8));
    expect(w.repo.threadsOn(2)[1]).toMatchObject({ commit: head, line: 2 });
  });

  test("a huge and partly binary pull request is debated within the limit, and the comment says what was not read", async () => {
    const many = Array.from({ length: 3_100 }, (_, n) => [
      `src/gen/f${n}.js`,
      `export const n = ${n}; // ${"x".repeat(60)}\n`,
    ]);
    const odd = {
      "a.png": Buffer.from([137, 80, 0, 0]),
      "big.js": "let a;\n".repeat(9_000),
      ".env": "PASSWORD=hunter2\n",
    };
    const w = await debate({}, { pull: { files: { ...odd, ...Object.fromEntries(many) } } });
    expect(w.comment()).toMatch(
      /Keep the file for now[\s\S]*\*\*Not read\*\* \(the limit is 120000 characters/,
    );
    for (const part of [
      "1 file binary or empty (`a.png`)",
      "too long a diff (`big.js`)",
      "(`.env`)",
      "past the size limit",
      "103 files beyond what GitHub lists",
    ]) {
      expect(w.comment()).toContain(part);
    }
    expect(w.file("context.md").length).toBeLessThan(130_000);
    expect(JSON.stringify(w.model.calls.map(({ shared }) => shared))).not.toContain("hunter2");
  });
});

describe("convening", () => {
  test("one that GitHub failed before it could begin is started by resume", async () => {
    const w = await venue();
    const mend = w.github.intercept(({ operation }) =>
      operation === "pulls.listFiles" ? { status: 502, body: {} } : undefined,
    );
    await expect(w.say("/council Is it wise?")).rejects.toThrow("502");
    expect(w.repo.commentsOn(2).at(-1).body).toContain("`/council resume`");
    mend();
    await w.say("/council resume");
    expect(w.file("context.md")).toContain("Is it wise?");
    expect(w.state().synthesis).not.toBeNull();
  });

  test("two at once on one pull request keep their own branches, comments and answers", async () => {
    const w = await venue();
    const results = await Promise.all([w.say("/council First?"), w.say("/council Second?")]);
    const [first, second] = results.map(({ report }) => report.id);
    expect([first, second].sort()).toEqual(["2-1", "2-2"]);
    expect(w.file("context.md", first)).toContain("First?");
    expect(w.file("context.md", second)).toContain("Second?");

    await w.say("/council decide A");
    await w.say(`/council decide ${first} B`);
    expect(w.state(first).answers).toMatchObject([{ letter: "B" }]);
    expect(w.state(second).answers).toMatchObject([{ letter: "A" }]);
    expect(w.repo.commentsOn(2).filter(({ by }) => by !== "alice")).toHaveLength(2);
  });
});
