import { describe, expect, test } from "vitest";
import { FILES } from "../../support/memory/codebase.ts";
import { plan, remark, rested, unplanned } from "../../support/memory/index.ts";
import { atFirst, meanwhile } from "../../support/replies.ts";

const LONG = Array.from({ length: 2_000 }, (_, at) => `row ${at + 1};`).join("\n");
const files = { ...FILES, "long.txt": LONG, "wide.txt": "x".repeat(5_000) };
const lines = (path: string, from: number, to: number) => ({ path, from, to });
const citing = (...evidence: object[]) => plan({ strategy: { evidence } }, { files });

describe("the Planner's evidence", () => {
  test("is read by code for the roles that come after, in place of the map", async () => {
    const s = await citing(lines("long.txt", 7, 8));
    for (const step of ["security-1", "draft/backend", "review-1/testing", "architecture-1", "audit-1"]) {
      expect(s.prompt(step)).toContain('<file path="long.txt" lines="7-8">\nrow 7;\nrow 8;\n</file>');
      expect(s.prompt(step)).not.toContain("<repository commit=");
    }
    expect(s.file("01_strategy.md")).toContain("`long.txt:7-8`");
  });

  test("is cut to the lines that its file has, and a very long line is clipped", async () => {
    const s = await citing(lines("src/store.js", 0, 99), lines("wide.txt", 1, 1));
    expect(s.repair("strategy-1")).toBeUndefined();
    expect(s.prompt("draft/backend")).toContain('<file path="src/store.js" lines="1-2">');
    expect(s.prompt("draft/backend")).toContain(`\n${"x".repeat(400)}…\n`);
  });

  test("goes back when there is too much, and what is still too much is clipped", async () => {
    const s = await citing(lines("long.txt", 1, 2_000), lines("src/store.js", 1, 2));
    expect(s.repair("strategy-1")).toContain("The evidence has 2002 lines. Keep the 1200");
    expect(s.prompt("draft/backend").match(/<file path=.*/g)).toEqual([
      '<file path="long.txt" lines="1-1400">',
    ]);
    expect(s.merged()).toBe(true);
  });

  test.each([
    [lines("src/stores.js", 1, 2), "There is no src/stores.js. The nearest path is src/store.js"],
    [lines("../src/store.js", 1, 2), "There is no ../src/store.js."],
    [lines("src/store.js", 50, 60), "src/store.js has no lines 50 to 60."],
    [lines("long.txt", 9, -3), "long.txt has no lines 9 to -3."],
  ])("of %j goes back, and if it stays the authors get the map", async (passage, why) => {
    const s = await citing(passage);
    expect(s.repair("strategy-1")).toContain(why);
    expect(s.prompt("draft/backend")).not.toContain("These passages are exact");
    expect(s.prompt("draft/backend")).toContain("<repository commit=");
  });

  test("leaves out a file that has been hidden since", async () => {
    const s = unplanned({ files });
    const { codebase } = s;
    s.play({
      strategy: { evidence: [lines("long.txt", 7, 8), lines("src/store.js", 1, 2)] },
      security: meanwhile(async () => {
        const { repo } = await codebase();
        const { read } = repo;
        repo.read = async (path) => (path === "long.txt" ? undefined : read(path));
      }),
    });
    await s.run();
    expect(s.asked().filter((step) => s.prompt(step).includes("row 7;\nrow 8;\n</file>"))).toEqual([
      "security-1",
    ]);
    expect(s.prompt("draft/backend")).toContain('<file path="src/store.js" lines="1-2">');
    expect(s.merged()).toBe(true);
  });
});

describe("a requirement", () => {
  const quoting = (quote: string) => ({ requirements: [{ id: "R-1", text: "There are notes.", quote }] });

  test("that stays invented fails the step, and nothing is planned on it", async () => {
    const s = await plan({ strategy: quoting("a dashboard") });
    expect([s.asked(), s.lights()]).toEqual([["strategy-1"], ["failure", "failure"]]);
    expect(s.comment()).toContain("Nobody asked for");
  });

  test("that is given its true quotation goes on", async () => {
    const s = await plan({ strategy: atFirst(quoting("a dashboard")) });
    expect(s.merged()).toBe(true);
  });

  test.each(["we NEED\nnotes", "Keep them short"])(
    "may quote %j from the request or a comment",
    async (quote) => {
      const s = await plan({ strategy: quoting(quote) }, { comments: [remark("Keep them short.")] });
      expect([s.repair("strategy-1"), s.merged()]).toEqual([undefined, true]);
    },
  );

  test.each(["mail them", "the database"])("may quote %j from a maintainer's command", async (quote) => {
    const s = await rested({ "strategy-2": quoting(quote) });
    await s.say("/plan revise mail them");
    await s.say("/plan replan Think of the database.");
    expect([s.repair("strategy-2"), s.lights()]).toEqual([undefined, ["success", "success"]]);
  });
});
