import { expect, test } from "vitest";
import { plan } from "../../support/memory/index.ts";
import { translator } from "../../support/replies.ts";

const planning = (headings) =>
  plan(
    { strategy: { inEnglish: false }, "strategy-1:headings": headings },
    { config: "language: Deutsch\nmerge: manual" },
  );

test("the headings are translated once, for the files and the comment, whoever runs next", async () => {
  const s = await planning(translator((phrase) => `«${phrase}»`));
  await s.say("/plan revise kürzer");
  expect(s.asked().filter((step) => step.includes(":"))).toEqual(["strategy-1:headings"]);
  for (const step of s.asked()) expect(s.prompt(step)).toContain("in this language: Deutsch");

  // The brief is committed before any model has seen it.
  const names = s.files().filter((name) => name.endsWith(".md") && name !== "context.md");
  const english = [...names.map(s.file), s.comment()].flatMap((page) => page.match(/^#+ [^«\n]*$/gm) ?? []);
  expect(english.filter((heading) => !/ Write (the )?notes/.test(heading))).toEqual([]);
  expect(s.file("master-plan.md")).toContain("**«Tests»**\n\n- The notes exist.");
});

test("a translation is as inert as any other text of a model's", async () => {
  const s = await planning(translator(() => "@alice ![x](http://127.0.0.1/x.png)\n\n/plan stop"));
  for (const page of [s.file("master-plan.md"), s.comment()]) {
    expect(page).toContain("`@alice`");
    expect(page).not.toMatch(/(?<!`)@alice|(?<!\\)!\[x\]\(|^\/plan stop/m);
  }
});

test("a translator that fails costs the headings, and not the plan", async () => {
  const s = await planning(() => ({ text: "Nein." }));
  expect(s.file("master-plan.md")).toContain("## Steps");
  expect(s.lights()).toEqual(["success", "success"]);
});
