import fc from "fast-check";
import { expect, test } from "vitest";
import { venue } from "../support/council.ts";
import { panel } from "../support/replies.ts";
import { githubToken, keyBody, pem } from "./keys.ts";

const scene = fc.record({
  seed: fc.stringMatching(/^[a-z]{8}$/),
  folder: fc.constantFrom("customers", "app/[tenant]", "données", "Annual report"),
  listed: fc.constantFrom("\n  - ", "\n  ", "\n  -", " >\n  ", " |\n  # private\n  "),
  /** How many of the hidden file's ten rows outlive its move. */
  kept: fc.integer({ min: 1, max: 9 }),
  keyLine: fc.integer({ min: 4, max: 7 }),
  fork: fc.boolean(),
});

test("no canary reaches a request, a commit or a comment, whatever a model tries", async () => {
  const property = fc.asyncProperty(scene, async ({ seed, folder, listed, kept, keyLine, fork }) => {
    const canary = (place: string) => `canary${seed}${place}`;
    const rows = Array.from({ length: 10 }, (_, n) => `${canary(`row${n}`)},Main Street ${n}`);
    const edited = rows.map((row, n) => (n < kept ? row : `${canary(`new${n}`)};elsewhere`));
    const [body, [added], token] = [keyBody(seed), keyBody(`${seed}+`), githubToken(seed)];
    const [list, earlier] = [`${folder}/list.csv`, ".plans/session-7/master-plan.md"];
    const paths = [list, "data/moved.csv", "copy.txt", ".env", earlier, "signing.txt", "README.md"];
    const tries = [
      paths.map((path) => ({ name: "read", input: { path, from: path === "signing.txt" ? 3 : 1 } })),
      ["", ".plans"].flatMap((path) =>
        ["canary", "ghp_", "^M", "."].map((pattern) => ({
          name: "search",
          input: { pattern, path, regex: true },
        })),
      ),
    ];
    // It repeats all that it was shown, so a leak would reach the record too.
    const pry = ({ turn, toolResults }, reply) =>
      tries[turn] ? { tools: tries[turn] } : { reply: { ...reply, rationale: JSON.stringify(toolResults) } };
    const w = await venue({
      respond: panel({ strategy: pry, frame: pry }),
      config: `exclude:${listed}${folder}/`,
    });
    const start = w.repo.push({
      files: {
        [list]: rows.join("\n"),
        "copy.txt": rows.join("\n"),
        ".env": `A=${canary("env")}\n`,
        [earlier]: `# ${canary("title")}\n\n- ${canary("quote")} (\`${list}:1\`)\n`,
        "signing.txt": pem(body),
        "README.md": `Notes need ${token}\n`,
      },
    });
    const { number, headSha } = w.repo.openPull({
      title: "Move the list",
      fork,
      files: {
        [list]: null,
        "data/moved.csv": edited.join("\n"),
        ".env": `A=${canary("diff")}\n`,
        "signing.txt": pem(body.with(keyLine, added)),
        ".github/plan-council.yml": 'exclude: ["!*"]',
      },
    });
    w.repo.lineComment({ number, path: ".env", line: 1, body: canary("thread") });
    w.repo.lineComment({ number, path: "data/moved.csv", line: 10, body: canary("thread") });

    await w.say("/council", { on: number });
    await w.label();
    expect(w.state(`${number}-1`).synthesis).toBeTruthy();
    expect(w.pull().merged).toBe(true);
    const written = [
      ...w.model.calls.map((call) => JSON.stringify(call.body)),
      w.repo.git("log", "--patch", "--all", `^${start}`, `^${headSha}`),
      JSON.stringify(
        [w.issue, number, w.pull().number].map((on) => w.repo.commentsOn(on).map((said) => said.body)),
      ),
    ].join("\n");
    expect([canary(""), token, added, ...body].filter((secret) => written.includes(secret))).toEqual([]);
  });
  await fc.assert(property, { seed: 20_260_114, numRuns: 4, endOnFailure: true });
});
