import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { block, cell, code, fence, inline, shorten } from "../../src/text/index.ts";
import { liveOnPage, page, textsOf } from "../support/page.ts";
import { awkward, forAll, HOSTILE } from "./awkward.ts";

const shown = (markdown: string) => page(markdown).textContent.trim();

/** Nothing is live, and the heading that we wrote last is still there and the only one. */
function expectInert(markdown: string) {
  const rendered = page(`${markdown}\n\n## End`);
  expect(liveOnPage(rendered, "h2")).toEqual([]);
  expect(textsOf(rendered, "h2")).toEqual(["End"]);
  expect(rendered.lastElementChild.localName).toBe("h2");
  return rendered;
}

test("the judge of these tests notices text that was not defused", () => {
  const missed = HOSTILE.filter((text) => liveOnPage(page(text)).length === 0);
  // These are live only in a log, in a commit message, or as a pair.
  expect(missed).toEqual([
    "![leak][ref]",
    "[ref]: https://example.com/a.png",
    "</details>",
    "::error::boom",
    "##[error]boom",
    "Plan-Persona: auditor",
    "[skip ci]",
  ]);
});

describe("nothing is live", () => {
  test.each(HOSTILE)("of %j, in any place", (text) => {
    expectInert(`${block(text)}\n\n- ${inline(text)}\n\n| a |\n|-|\n| ${cell(text)} |`);
  });

  test("in blocks, after a list of ours or after each other", () =>
    forAll([awkward, awkward], (a, b) => expectInert(`- Ours\n\n${block(a)}\n\n${block(b)}`)));

  test("in a list item, which stays one item", () =>
    forAll([awkward, awkward], (a, b) => {
      const rendered = expectInert(`- ${inline(a)} ${inline(b)}\n- **${inline(b)}** (${code(a)})`);
      expect(textsOf(rendered, "li")).toHaveLength(2);
    }));

  test("in table cells, which keep their columns", () =>
    forAll([awkward, awkward], (a, b) => {
      const rendered = expectInert(`| a | b | c |\n|-|-|-|\n| ${cell(a)} | ${cell(code(b))} | last |`);
      expect(textsOf(rendered, "td").slice(2)).toEqual(["last"]);
    }));

  test("in a fold, which text cannot close", () => {
    const rendered = page(`<details>\n\n${block("</details>")}\n\nInside\n\n</details>`);
    expect(textsOf(rendered, "details")[0]).toContain("Inside");
  });

  test("wherever a comment is cut, and its notice shows", () =>
    forAll([awkward, awkward, fc.integer({ min: 10, max: 200 })], (a, b, limit) => {
      const cut = shorten(`${block(a)}\n\n${block(b)}\n\n${"word ".repeat(50)}`, limit, "### Cut");
      expect(cut.length).toBeLessThanOrEqual(limit);
      expect(liveOnPage(page(cut), "h3")).toEqual([]);
      expect(textsOf(page(cut), ":scope > h3")).toEqual(["Cut"]);
    }));
});

describe("code is unchanged", () => {
  const printed = awkward.map((text) => text.replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, ""));
  const line = printed.map((text) => `x${text.replaceAll("\n", " ")}x`);

  test("in a span, in every place", () =>
    forAll([line], (text) => {
      const prose = `Ask @team about ${code(text)} today`;
      for (const markdown of [block(prose), inline(prose)]) {
        expect(textsOf(page(markdown), "code")).toEqual(["@team", text]);
      }
    }));

  test("in a span in a table cell, pipes included", () => {
    const rendered = page(`| a |\n|-|\n| ${cell("Run `a || b | @c` or d | e")} |`);
    expect(textsOf(rendered, "td")).toEqual(["Run a || b | @c or d | e"]);
  });

  test("in a fence, byte for byte", () =>
    forAll([printed], (text) => {
      const fenced = fence(`${text}\n`, "js");
      expect(textsOf(page(fenced), "pre")).toEqual([`${text}\n`]);
      expect(block(`Fixes #7\n\n${fenced}\n\n@team`)).toContain(`\n\n${fenced}\n\n`);
    }));

  test("in a fence that was left open, which is closed", () => {
    expect(block("- Run:\n  ```sh\n  echo @team")).toBe("- Run:\n  ```sh\n  echo @team\n  ```");
  });

  test("in a fence that GitHub would draw or offer to commit, which becomes plain", () => {
    expect(block("```suggestion\nrm -rf .\n```")).toBe("```text\nrm -rf .\n```");
  });
});

describe("ordinary prose", () => {
  test.each([
    "Keep snake_case_names, 2 * 3 and a < b && c > d as they are.",
    "Mail bob@example.com, or read [the docs](https://example.com/a_b?x=1&y=2).",
    "See #7, std::vector, C# and the route /planets.",
    "**Bold**, *slanted* and `Map<K, V>`.",
    "添加登录 🚀 👩‍💻 ❤️ می‌خواهم",
  ])("is left as it was typed: %s", (text) => {
    expect([block(text), inline(text), cell(text)]).toEqual([text, text, text]);
  });

  test("keeps its lists, quotes and tables in a block", () => {
    const text = "1. First\n   - [ ] nested\n\n> Quoted\n\n| a | b |\n|---|---|\n| 1 | 2 |";
    expect(block(text)).toBe(text);
  });

  test.each([
    ["Install @types/node.", "Install @types/node."],
    ["Return List<String> or <br>.", "Return List<String> or <br>."],
    ["This fixes #7.", "This fixes issue #7."],
    ["As [Persona-05] said.", "As (Persona-05) said."],
    ["/plan resume", "/plan resume"],
  ])("still reads well once defused: %s", (text, reads) => {
    expect([shown(block(text)), shown(inline(text))]).toEqual([reads, reads]);
  });

  test("has its headings turned to bold lines, so that it cannot pass for a section of ours", () => {
    expect(block("Intro\n## Review\nNo dissent.")).toBe("Intro\n\n**Review**\n\nNo dissent.");
  });
});

describe("shortening", () => {
  test("leaves alone what fits", () => {
    expect(shorten("One.\n\nTwo.", 10, "Cut.")).toBe("One.\n\nTwo.");
  });

  test("ends at a block's edge, and not on a heading or inside a fold", () => {
    const markdown = `One.\n\n## Two\n\n<details>\n\nThree.\n\n${"Four. ".repeat(20)}\n\n</details>`;
    expect(shorten(markdown, 60, "Cut.")).toBe("One.\n\nCut.");
  });

  test("closes a fence that it has to cut", () => {
    const cut = shorten(fence("@team\n".repeat(100)), 32, "Cut.");
    expect(cut).toBe("```\n@team\n@team\n@team\n```\n\nCut.");
  });

  test("never splits a character", () => {
    expect(shorten("🚀".repeat(50), 11, "Cut.")).toBe("🚀🚀\n\nCut.");
  });
});

// The parser would take from seconds to minutes over these. bench/text.ts has our times.
test.each(["]", "[a](", "[a](b) ", "`a", "> ", "- a\n", "a|b\n-|-\n"])(
  "100,000 characters of %j are shown whole, as code",
  (unit) => {
    const text = `${unit.repeat(100_000 / unit.length)}@team`;
    expect(block(text)).toBe(fence(text));
  },
);

test("100,000 characters of ordinary Markdown keep their form", () => {
  const section = `${"The store in `src/store.js` keeps [links](https://example.com). ".repeat(5)}\n\n- One\n- Two\n\n`;
  const text = section.repeat(100_000 / section.length);
  expect(block(`${text}Ask @team`)).toBe(`${text}Ask \`@team\``);
});
