import { expect, test } from "vitest";
import { panel, translator } from "../support/replies.ts";
import { world } from "../support/world.ts";

test("a roster of too many is refused on the issue, before anything is spent", async () => {
  const w = await world({ issue: { body: "Specialists needed: a1, b1, c1, d1, e1, f1, g1, h1" } });
  await expect(w.label()).rejects.toThrow("at most 7 seats");
  expect(w.repo.commentsOn(1).at(-1).body).toContain("Name fewer");
  expect([w.model.calls, w.repo.pulls]).toEqual([[], []]);
});

test("translated headings reach the status comment and the steps' issues", async () => {
  const headings = translator((phrase) => `«${phrase}»`);
  const respond = panel({ strategy: { inEnglish: false }, "strategy-1:headings": headings });
  const w = await world({ respond, config: "language: Deutsch" });
  await w.label();
  await w.say("/plan issues");
  expect(w.prompt("audit-1")).toContain("in this language: Deutsch");
  const english = [w.status(), w.repo.issues[1].body].flatMap((page) => page.match(/^#+ [^«\n]*$/gm) ?? []);
  expect(english.filter((heading) => !/ Write (the )?notes/.test(heading))).toEqual([]);
});

test("with another base, the plan is made from that branch, and the next session follows it there", async () => {
  const w = await world({ config: "base: next" });
  const base = w.repo.push({ branch: "next", files: { "src/only-on-next.js": "export {};\n" } });
  await w.label();
  expect(w.prompt("strategy-1")).toContain("only-on-next.js");
  expect(JSON.parse(w.file("plan.json", "next")).base).toBe(base);
  await w.label();
  expect(w.status()).toContain("supersedes that of session 1");
  expect(w.repo.git("ls-tree", "main", ".plans")).toBe("");
});
