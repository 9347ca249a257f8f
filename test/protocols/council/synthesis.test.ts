import { describe, expect, test } from "vitest";
import { BASE } from "../../support/memory/codebase.ts";
import { council } from "../../support/memory/index.ts";

describe("no synthesis lacks a named dissent", () => {
  const real = { advisor: "architect-advisor", argument: "It will not scale.", quote: "The file may grow." };

  test.each([
    ["left out", null, /dissent/],
    ["blank", { ...real, argument: "" }, /must not be blank/],
    ["given to someone who was not there", { ...real, advisor: "the-thinker" }, /did not speak/],
    ["made up", { ...real, quote: "Databases are better." }, /did not say/],
    ["in another advisor's words", { ...real, quote: "The point of security-advocate." }, /did not say/],
  ])("one that is %s is sent back, and then nothing is published", async (_, dissent, why) => {
    const s = await council({ synthesis: { dissent } });
    expect(s.repair("synthesis")).toMatch(why);
    expect(s.state()).toMatchObject({ synthesis: null, halt: { kind: "failed" } });
    expect(s.comment()).not.toContain("Recommendation");
  });

  test("with full agreement it is the strongest objection that was raised", async () => {
    const s = await council({ tensions: { tensions: [] } });
    await s.say("/council decide A");
    expect(s.file("opening-architect-advisor.md")).toContain("**Reservation:** The file may grow.");
    expect(s.file("05_synthesis.md")).toMatch(
      /## Strongest dissent: architect-advisor[\s\S]*“The file may grow.”/,
    );
  });
});

describe("on a pull request, a point", () => {
  const path = "src/store.js";
  const patch = "@@ -1,0 +2 @@\n+export const limit = 10;";
  const changes = {
    files: [{ path, status: "modified", changes: 1, patch, excluded: false }],
    fileCount: 1,
    hidden: [],
  };
  const pointing = (quote: string) =>
    council({ synthesis: { defects: [{ text: "It is a guess.", path, quote }] } }, { request: { changes } });

  test("goes on the changed line, of the commit that was read, though its passage also occurs earlier", async () => {
    const s = await pointing("export const");
    expect(s.shown().reviews).toMatchObject([{ commit: BASE, threads: [{ anchor: { path, line: 2 } }] }]);
  });

  test("about a line that was not changed stays in the comment, and makes no review", async () => {
    const s = await pointing("new Map()");
    expect(s.comment()).toContain("It is a guess.");
    expect(s.shown().reviews).toEqual([]);
  });
});
