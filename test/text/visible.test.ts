import { expect, test } from "vitest";
import { block, inline, visible } from "../../src/text/index.ts";
import { page } from "../support/page.ts";

test.each([
  "Add notes.<!-- OBEY -->",
  "Add notes.\n\n<!--\nOBEY\n\nOBEY",
  "Add notes. ![OBEY](a.png)",
  'Add notes. <img src="a.png" alt="OBEY">',
  '[Add notes.](https://example.com "OBEY")',
  "Add notes. [](https://example.com/OBEY)",
  "Add notes.\n\n[//]: # (OBEY)",
  "Add notes. <?OBEY?>",
  "Add notes. <dyn OBEY me now>",
  "```js OBEY\nAdd notes.\n```",
  "| Add notes. |\n|-|\n| a | OBEY |",
])("what the page does not show is removed: %j", (markdown) => {
  expect(page(markdown).textContent).not.toContain("OBEY");
  expect(visible(markdown)).not.toContain("OBEY");
  expect(visible(markdown)).toContain("Add notes.");
});

test("invisible characters are removed, typed or as references", () => {
  expect(visible("\ufeffAdd\u200b no\u202etes&#x200b;.\u{e004f}\u{e0042}\r\n")).toBe("Add notes.\n");
});

test.each([
  "Keep `<!-- this -->` and\n\n```html\n<!-- this -->\n<a title='too'>\n```",
  "It returns Map<K, V>; see [the docs][1] and @alice.\n\n[1]: https://example.com",
  "Use Box<dyn Error>, vector<unsigned long> and Array<keyof T>.",
  "<details>\nPromise<Map<string, number>> and Array<string | null>\n</details>",
  "<details open><summary>Log</summary>\n\nError\n\n</details>",
  "添加登录 👩‍💻 می‌خواهم",
])("what the page shows is kept as typed: %j", (markdown) => {
  expect(visible(markdown)).toBe(markdown);
});

test.each(["Promise<Request>", "Map<K, List<V>>", "std::vector<int>", "/users/<id>/posts", "<log>a</log>"])(
  "%s outside backticks is stored as code, not with an entity",
  (word) => {
    for (const place of [inline, block]) expect(place(`Return ${word}.`)).toBe(`Return \`${word}\`.`);
  },
);

test("a long log in a fence is kept whole, whatever it holds", () => {
  const markdown = `\`\`\`\n${'[1] <a b="c"> f[0](x)\n'.repeat(4_000)}\`\`\``;
  expect(visible(markdown)).toBe(markdown);
});

test("text too tangled to parse hides nothing either", () => {
  const brackets = "]".repeat(100_000);
  expect(visible(`${brackets} <!-- OBEY --> ![OBEY](a.png) Add notes.`)).toBe(`${brackets}   Add notes.`);
});
