import { describe, expect, test } from "vitest";
import { Config, loadConfig, parseConfig } from "../src/config/config.ts";

const PATH = ".github/plan-council.yml";
const read = (text: string) => parseConfig(PATH, text);

const CLEAN = `# Our settings
label: plan me
base: 1.10
specialists:
  - backend
  - données
custom_specialists:
  données: Schemas and migrations
models:
  security-counsel: claude-sonnet-5-6
max_rounds: 3
budget_usd: 2.50
merge: manual
exclude:
  - /secrets
`;

test("a clean file gives its values, and a branch named like a number keeps its name", () => {
  expect(read(CLEAN)).toMatchObject({
    label: "plan me",
    base: "1.10",
    specialists: ["backend", "données"],
    custom_specialists: { données: "Schemas and migrations" },
    models: { "security-counsel": "claude-sonnet-5-6" },
    max_rounds: 3,
    max_audits: 3,
    depth: "auto",
    budget_usd: 2.5,
    merge: "manual",
    exclude: ["/secrets"],
  });
});

test("a model for the master planner is still accepted", () => {
  expect(read("models:\n  master-planner: claude-opus-5-6\n").models).toEqual({
    "master-planner": "claude-opus-5-6",
  });
});

describe("the same as the clean file", () => {
  test.each([
    ["a BOM", /^/, "\ufeff"],
    ["CRLF", /\n/g, "\r\n"],
    ["CR alone", /\n/g, "\r"],
    ["no last line end", /\n$/, ""],
    ["trailing spaces", /\n/g, "  \n"],
    ["no-break spaces", / /g, "\u00a0"],
    ["a document marker", /^/, "---\n"],
    ["a quoted number", "3", '"3"'],
    ["curly quotes", /plan me|manual|backend|2\.50/g, "“$&”"],
    ["a dollar sign", "2.50", "$$2.50"],
    ["a list on one line", "\n  - backend\n  - données", " backend, données"],
    ["a list in brackets, with a name twice", "\n  - backend\n  - données", " [backend, données, Backend]"],
    ["values in capitals", /manual|backend|claude/g, (word: string) => word.toUpperCase()],
    ["a key in camel case", "max_rounds", "maxRounds"],
    ["a key with capitals and a hyphen", "max_rounds", "Max-Rounds"],
    ["a role with spaces", "security-counsel", "Security Counsel"],
    ["an accent typed as two characters", "données", "données".normalize("NFD")],
    ["a path that starts with ./", "/secrets", "./secrets"],
    ["keys left empty", /$/, "language:\nmax_audits: ~\nallowed_bots: null\n"],
  ])("with %s", (_, from, to) => {
    const text = CLEAN.replace(from, to);
    expect(text).not.toBe(CLEAN);
    expect(read(text)).toEqual(read(CLEAN));
  });

  test("with the ending .yaml", async () => {
    expect(await loadConfig(async (path) => (path.endsWith(".yaml") ? CLEAN : undefined))).toEqual(
      read(CLEAN),
    );
  });
});

test.each(["", "\n", "# Only comments\n# label: x\n", "---\n"])("%j is the same as no file", async (text) => {
  expect(read(text)).toEqual(await loadConfig(async () => undefined));
  expect(read(text)).toMatchObject({ label: "needs-plan", max_rounds: 5, budget_usd: 10, merge: "auto" });
});

test("text in any script is kept, with the quotes inside it", () => {
  expect(read("label: 需要计划 🚀\ninstructions: “Never” say “done”.")).toMatchObject({
    label: "需要计划 🚀",
    instructions: "“Never” say “done”.",
  });
});

describe("refused with the file, the line and the fix", () => {
  test.each([
    ["max_round: 3", 'there is no key "max_round". Did you mean max_rounds?'],
    ["budget_usd: -1", "budget_usd must be a number of dollars above 0"],
    ["budget_usd: 2,50", "such as 10 or 2.50"],
    ["budget_usd: .inf", "budget_usd must be a number"],
    ["max_rounds: 6", "max_rounds must be a whole number from 1 to 5"],
    ["max_audits: 1.5", "max_audits must be a whole number from 1 to 3"],
    ["merge: no", "merge must be one of: auto, manual"],
    ["models: { auditer: x }", "Did you mean auditor?"],
    ["model: opnai:gpt-5.4", "model names no provider. Use openai:gpt-5.4."],
    ["model: qwen3:32b", "as in openai:qwen3:32b"],
    ["model: Claude Sonnet", "must be a model's id"],
    ["handoff: { label: A }", "handoff.label is the label that starts a session"],
    ["handoff: { next: true }", "Add a label or an assignee"],
    ["handoff: { asignee: copilot }", "Did you mean assignee?"],
    ["handoff: copilot", "handoff must give a label or an assignee"],
    ["research: maybe", "research must be true or false"],
    ["prices: { openai:x: { input: 1 } }", "prices.openai:x.output must be a number of dollars"],
    ["prices: { openai:x: { input: -1, output: 1 } }", "per million tokens"],
    ["prices: { openai:x: { input: 1, output: 1, cached_read: 0 } }", "Did you mean cache_read?"],
    ["prices: { opnai:x: { input: 1, output: 1 } }", "Use openai:x"],
    ["specialists: backend, fronted", "Did you mean frontend?"],
    ["custom_specialists: { ../x: Escapes }", "cannot name a specialist"],
    ["Label: b", "label is set twice"],
    ["exclude: !keep.pem", 'starts with "!"'],
    ["exclude: *.pem", 'starts with "*"'],
    [String.raw`exclude: config\secrets`, "put / between folders"],
    ['exclude: ["*.{pem,key}"]', "write out each part of {a,b}"],
    ["\tmerge: auto", /tab/i],
    ["```yaml\r\nmerge: auto\r\n```", "is Markdown, not YAML"],
  ])("%j", (line, why) => {
    const reading = () => read(`label: a\r\n\r\n${line}\r\n`);
    expect(reading).toThrow(`${PATH}, line 3: `);
    expect(reading).toThrow(why);
  });

  test("a colon with no space after it", () => {
    expect(() => read("max_rounds:3")).toThrow(/line 1: .* with a space after the colon/);
  });
});

test.each([
  ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
  ["Latin-1", Buffer.from(CLEAN, "latin1")],
])("a file saved as %s is refused, not misread", (_, bytes) => {
  expect(() => read(bytes.toString())).toThrow(`${PATH} is not UTF-8. Save it as UTF-8.`);
});

test("a file may have 100,000 characters, and no more", () => {
  const longest = "instructions: ".padEnd(100_000, "x");
  expect(read(longest).instructions).toHaveLength(99_986);
  expect(() => read(`${longest}x`)).toThrow(`${PATH} is over 100000 characters`);
});

test("a few lines of aliases that stand for a billion values are refused", () => {
  const levels = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &a${n + 1} [${Array(10).fill(`*a${n}`)}]`);
  expect(() => read(["k0: &a0 x", ...levels].join("\n"))).toThrow("alias");
});

test.each([
  ["Anthropic:Claude-Opus-5-6", "claude-opus-5-6"],
  ["OpenAI:Qwen/Qwen3-32B", "openai:Qwen/Qwen3-32B"],
  ['"openai: qwen3:32b"', "openai:qwen3:32b"],
  ["anthropic:qwen3:32b", "anthropic:qwen3:32b"],
  [
    "bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0",
    "bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0",
  ],
])("the model %s is %s, wherever it is named", (typed, name) => {
  const text = `model: ${typed}\nresearch: Yes\nprices:\n  ${typed}: { Input: $2, output: "8.5", cache-read: 0 }`;
  expect(parseConfig("c.yml", text)).toMatchObject({
    model: name,
    research: true,
    prices: { [name]: { input: 2, output: 8.5, cache_read: 0 } },
  });
});

test.each(Object.keys(Config.shape).filter((key) => typeof read("")[key] === "boolean"))(
  "%s takes a YAML boolean, a quoted one, and the words that people use for one",
  (key) => {
    const values = (typed: string[]) => typed.map((value) => read(`${key}: ${value}`)[key]);
    expect(values(["true", '"true"', "'True'", "“true”", "yes", "ON"])).toEqual(Array(6).fill(true));
    expect(values(["false", '"false"', "'False'", "“false”", "no", "OFF"])).toEqual(Array(6).fill(false));
    expect(Config.parse({ [key]: true })[key]).toBe(true);
    expect(() => read(`${key}: maybe`)).toThrow(`${key} must be true or false`);
  },
);

test.each([
  [true, ["true", '"true"', "'True'", "yes", "ON"]],
  [false, ["false", '"false"', "'FALSE'", "No", "off"]],
])("a switch is %s in any usual spelling, quoted or not", (meant, spellings) => {
  for (const typed of spellings) {
    expect(read(`research: ${typed}\nreport_on_all_prs: ${typed}`)).toMatchObject({
      research: meant,
      report_on_all_prs: meant,
    });
  }
});
