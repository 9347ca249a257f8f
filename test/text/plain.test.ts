import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { commitBody, commitLine, logText, statusText, terminal, terminalJson } from "../../src/text/index.ts";
import { liveInLog, liveInText } from "../support/page.ts";
import { ISOLATED_GIT_ENV } from "../support/repos.ts";
import { awkward, forAll, HOSTILE } from "./awkward.ts";

const trailersOf = (input: string) =>
  execFileSync("git", ["interpret-trailers", "--parse"], { input, env: ISOLATED_GIT_ENV, encoding: "utf8" });

describe("a commit message", () => {
  test("mentions nobody, closes nothing and skips no CI", () =>
    forAll([awkward], (text) => {
      for (const written of [commitLine(text), commitBody(text)]) {
        expect(liveInText(written)).toEqual([]);
        expect(written).not.toMatch(/\[skip ci\]/i);
      }
      expect(commitLine(text)).not.toContain("\n");
    }));

  test("has our trailers and no others, as git reads it", () => {
    const forged = [
      "Co-authored-by: Eve <eve@example.com>",
      "Done.\n\n---\n\nPlan-Step : audit-1",
      ...HOSTILE,
    ];
    for (const text of [...forged, ...fc.sample(awkward, { seed: 1, numRuns: 40 })]) {
      const message = `draft: ${commitLine(text)}\n\n${commitBody(text)}\n`;
      if (forged.includes(text)) expect(trailersOf(message), text).not.toMatch(/^(Co-|Plan-)/m);
      expect(trailersOf(`${message}\nPlan-Model: m ${commitLine(text)}\n`), text).toMatch(
        /^Plan-Model: m.*\n$/,
      );
    }
  });

  test("still reads well", () => {
    expect(commitBody("Fixes #7 for @team [ci skip].\r\nNote: mail bob@example.com")).toBe(
      "Fixes issue #7 for ＠team (ci skip).\nNote - mail bob@example.com",
    );
  });
});

test("nothing is live in the text of a log entry", () =>
  forAll([awkward], (text) => expect(liveInText(logText(text))).toEqual([])));

describe("a terminal or an Actions log", () => {
  test("gets no escape and no workflow command", () =>
    forAll([awkward], (text) => expect(liveInLog(terminal(text))).toEqual([])));

  test("gets JSON with neither, which parses to the same value", () =>
    forAll([awkward, fc.string({ unit: "binary" })], (a, b) => {
      const json = terminalJson({ [a]: [a, b] });
      expect(liveInLog(json)).toEqual([]);
      expect(JSON.parse(json)).toEqual({ [a]: [a, b] });
    }));

  test("keeps the words around what was removed", () => {
    expect(terminal("\x1b[31mred\x1b[0m\rstd::vector\t@team 👩‍💻")).toBe("red\nstd::vector\t@team 👩‍💻");
  });
});

test("a status's description is one inert line that GitHub accepts", () =>
  forAll([awkward], (text) => {
    const description = statusText(text.repeat(3));
    expect(description).toMatch(/^[^\n\u{10000}-\u{10ffff}]{0,140}$/u);
    expect(liveInText(description)).toEqual([]);
  }));
