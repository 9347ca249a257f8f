import { expect, test } from "vitest";
import { Scanner } from "../../../src/context/ranking/scanner.ts";
import { words } from "../../../src/context/ranking/words.ts";

test("the scanner sees the same words as the plain splitter, the second time too", () => {
  const text = "parseHTTPHeaders(MAX_AGE, utf8Decode) — créditÉlevé 取消订单 ошибкаОплаты 🙂 last";
  const vocabulary = words(text);
  const scanner = new Scanner((word) => vocabulary.indexOf(word));
  const seen: (string | undefined)[] = [];
  scanner.scan(`${text}\n${text}`, (word) => seen.push(vocabulary[word]));
  expect(seen).toEqual([...vocabulary, ...vocabulary]);
});
