import { expect, test } from "vitest";
import { pointersIn } from "../../src/text/index.ts";

const named = (text: string) =>
  pointersIn(text).map((one) =>
    one.kind === "mention" ? `${one.repo ?? ""}#${one.number}` : `${one.kind} ${one.url}`,
  );

test.each([
  ["Agreed in #2, (#3) and GH-4; see acme/my.shop#5.", ["#2", "#3", "#4", "acme/my.shop#5"]],
  [
    "See https://example.com/a#7 and [#8](https://example.com/b).",
    ["link https://example.com/a#7", "link https://example.com/b"],
  ],
  [
    '![a](a.png) <img width="9" src="b.png"> ![c][d]\n\n[d]: c.png',
    ["image a.png", "image b.png", "image c.png"],
  ],
  ["`#2` <!-- #3 ![](a.png) -->\n\n```\n#4\n```\n\n[unused]: https://example.com", []],
  ["<details><summary>Design</summary>\nagreed in #2<pre>#3</pre>\n</details>", ["#2"]],
  ["The colours #123abc and #000, page#4, and &#35;x", []],
])("%j points to %j", (text, expected) => {
  expect(named(text)).toEqual(expected);
});
