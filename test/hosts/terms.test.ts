import { describe, expect, test } from "vitest";
import { panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

const seated = (w) => w.asked().flatMap((step) => /^draft\/(.*)/.exec(step)?.[1] ?? []);

describe("a roster in the request", () => {
  const body =
    "We need notes.\n\n**Specialists needed:**\n- Back-end: the routes\n- Legal – what we may keep";

  test("outranks the config's, with its focus word for word, and a custom specialist gets its description", async () => {
    const config = [
      "specialists: [data, testing]",
      "custom_specialists: { legal: You know the law of records. }",
      "instructions: Add no dependency.",
    ].join("\n");
    const w = await world({ issue: { body }, config });
    await w.label();
    expect(seated(w)).toEqual(["backend", "legal"]);
    expect(w.prompt("draft/legal")).toContain("You know the law of records.");
    expect(w.file("01_strategy.md")).toContain("- **backend:** the routes\n- **legal:** what we may keep");
    for (const step of w.asked()) expect(w.prompt(step)).toContain("Add no dependency.");
    expect(w.pull().merged).toBe(true);
  });

  test("by an outsider seats those named, but only the Planner's words reach them", async () => {
    const w = await world({ issue: { body, by: "mallory" } });
    await w.label();
    expect(seated(w)).toEqual(["backend", "legal"]);
    expect(w.prompt("draft/legal")).not.toContain("what we may keep");
  });

  test("of too many is refused on the issue, before anything is spent", async () => {
    const w = await world({ issue: { body: "Specialists needed: a1, b1, c1, d1, e1, f1, g1, h1" } });
    await expect(w.label()).rejects.toThrow("at most 7 seats");
    expect(w.repo.commentsOn(1).at(-1).body).toContain("Name fewer");
    expect([w.model.calls, w.repo.pulls]).toEqual([[], []]);
  });
});

describe("in another language", () => {
  /** Stands in for a translator, in a way that shows which words went through it. */
  const translator =
    (translate) =>
    ({ task }) => ({
      reply: {
        phrases: [...task.matchAll(/^(\d+)\. (.*)$/gm)].map(([, number, phrase]) => ({
          number: Number(number),
          translation: translate(phrase),
        })),
      },
    });
  const planning = async (headings) => {
    const respond = panel({ strategy: { inEnglish: false }, "strategy-1:headings": headings });
    const w = await world({ respond, config: "language: Deutsch\nmerge: manual" });
    await w.label();
    return w;
  };

  test("the headings are translated once, for the files, the comment and the issues, whoever runs next", async () => {
    const w = await planning(translator((phrase) => `«${phrase}»`));
    await w.say("/plan revise kürzer");
    w.repo.mergePull(2);
    await w.say("/plan issues");
    expect(w.asked().filter((step) => step.includes(":"))).toEqual(["strategy-1:headings"]);
    for (const step of w.asked()) expect(w.prompt(step)).toContain("in this language: Deutsch");

    const names = w.repo.git("ls-tree", "--name-only", `${w.branch}:${w.folder}`).match(/.*\.md/g);
    // The brief is committed before any model has seen it.
    const pages = [
      ...names.filter((name) => name !== "context.md").map((name) => w.file(name)),
      w.status(),
      w.repo.issues[1].body,
    ];
    const english = pages.flatMap((page) => page.match(/^#+ [^«\n]*$/gm) ?? []);
    expect(english.filter((heading) => !/ Write (the )?notes/.test(heading))).toEqual([]);
    expect(w.file("master-plan.md")).toContain("**«Done when»:** The notes exist.");
  });

  test("a translation is as inert as any other text of a model's", async () => {
    const w = await planning(translator(() => "@alice ![x](http://127.0.0.1/x.png)\n\n/plan stop"));
    for (const page of [w.file("master-plan.md"), w.status()]) {
      expect(page).toContain("`@alice`");
      expect(page).not.toMatch(/(?<!`)@alice|(?<!\\)!\[x\]\(|^\/plan stop/m);
    }
  });

  test("a translator that fails costs the headings, and not the plan", async () => {
    const w = await planning(() => ({ text: "Nein." }));
    expect(w.file("master-plan.md")).toContain("## Steps");
    expect(w.lights()).toEqual(["success", "success"]);
  });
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
