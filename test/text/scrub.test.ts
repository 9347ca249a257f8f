import fc from "fast-check";
import { expect, test } from "vitest";
import { scrubber } from "../../src/text/index.ts";
import { page } from "../support/page.ts";

const ROOT = "/srv/work/my app";
const scrub = scrubber({ secrets: ["hunter2-hunter2"], roots: [ROOT, "/usr/src/app", "/notes"] });

test("the mark of a redaction makes no image of what surrounds it", () => {
  expect(page(scrub("!hunter2-hunter2(https://example.com/a.png)")).querySelector("img")).toBeNull();
});

test.each([
  ["postgres://app:s3cret@db/main", "postgres://app:[REDACTED]@db/main"],
  [`at ${ROOT}/src/a.js:3`, "at <PROJECT_ROOT>/src/a.js:3"],
  [`cd ${ROOT}`, "cd <PROJECT_ROOT>"],
  [`It is in ${ROOT}.`, "It is in <PROJECT_ROOT>."],
  [`cd /tmp && rm -rf "${ROOT}/build"`, 'cd /tmp && rm -rf "<PROJECT_ROOT>/build"'],
  [`--out=${ROOT}/../other`, "--out=<PROJECT_ROOT>/../other"],
])("%s becomes %s, and stays so", (text, scrubbed) => {
  expect([scrub(text), scrub(scrubbed)]).toEqual([scrubbed, scrubbed]);
});

const name = fc.stringMatching(/^[a-z][a-z\d_]{0,11}$/);
const port = fc.integer({ min: 1, max: 65_535 });
const digest = fc.stringMatching(/^[\da-f]{64}$/);
const written = fc
  .tuple(name, name, port, digest)
  .chain(([a, b, n, hex]) =>
    fc.constantFrom(
      `rm -rf /home/${a}`,
      `/Users/${a}/${b}.js`,
      `C:\\Users\\${a}\\${b}`,
      `/home/runner/work/${a}/${a}/${b}`,
      "/github/workspace /root/.ssh",
      `WORKDIR /usr/src/app/${a}`,
      `GET /notes/${a}`,
      ...["", "-", ".", "@", "+", "~", "\\ "].map((joint) => `${ROOT}${joint}${a}/${b}`),
      `"${ROOT} ${a}/${b}"`,
      ...[`/${a}`, `${a}:`, `$${a}`, `\${${a}}`, `<${a}>`, "~", "..", `https://${a}.com`].map(
        (at) => at + ROOT,
      ),
      `docker://${a}:${b}@sha256:${hex}`,
      `http://${a}:${n}?email=${a}@${b}.com`,
      `http://[::1]:${n}#${a}@${b}`,
      `["http://${a}:${n}","${a}@${b}.com"]`,
      `ssh://git@${a}:${n}/${b}.git`,
      `postgres://${a}:\${${b}}@db`,
      `Promise<${a}<File>> [REDACTED](${b})`,
    ),
  );

test("other paths, routes, URLs and code survive byte for byte", () => {
  const text = fc.tuple(fc.array(written, { minLength: 1 }), fc.constantFrom(" ", "\n", "\r\n", "`, `"));
  fc.assert(
    fc.property(text, ([parts, between]) => {
      expect(scrub(parts.join(between))).toBe(parts.join(between));
    }),
    { seed: 11, numRuns: 300 },
  );
});
