import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Config } from "../../src/config/config.ts";
import { EXCLUDED } from "../../src/context/exclude.ts";
import { program } from "../../src/doors/cli/program.ts";
import * as api from "../../src/index.ts";
import { council } from "../../src/protocols/council/protocol.ts";
import { NAMES } from "../../src/protocols/index.ts";
import { REQUESTS, wordFor } from "../../src/protocols/planning/commands.ts";
import { planning } from "../../src/protocols/planning/protocol.ts";

/** What the first column of a page's tables gives as code. A mention in passing documents nothing. */
function entriesIn(page: string): string[] {
  return [...readFileSync(page, "utf8").matchAll(/^\| (.+?) \|/gm)].flatMap(([, cell]) =>
    [...cell.matchAll(/`([^`]+)`/g)].map(([, code]) => code),
  );
}

const slashes = ({ name, verbs }, ...others: string[]) =>
  [...Object.keys(verbs), "stop", "resume", "help", ...others].map((verb) => `/${name} ${verb}`);

const action = parse(readFileSync("action.yml", "utf8"));
const root = program({}, () => {});
const { commands } = root;

test.each([
  ["config key", "docs/configuration.md", Object.keys(Config.shape)],
  ["/plan command", "docs/commands.md", slashes(planning, ...REQUESTS.map(wordFor))],
  ["/council command", "docs/commands.md", slashes(council)],
  ["CLI command", "docs/commands.md", commands.map((command) => `plan-council ${command.name()}`)],
  ["flag", "docs/commands.md", [root, ...commands].flatMap(({ options }) => options.map(({ long }) => long))],
  ["Action input", "docs/setup.md", Object.keys(action.inputs)],
  ["Action output", "docs/setup.md", Object.keys(action.outputs)],
  ["API function", "docs/api.md", Object.keys(api).filter((name) => /^[a-z]/.test(name))],
])("every %s has its row in %s", (_, page, names) => {
  const entries = entriesIn(page);
  const hasRow = (name: string) =>
    entries.some((entry) => entry === name || entry.startsWith(`${name} `) || entry.startsWith(`${name}(`));
  expect(names).not.toEqual([]);
  expect(names.filter((name) => !hasRow(name))).toEqual([]);
});

test("the files that are hidden by default are listed as they are", () => {
  expect(readFileSync("docs/configuration.md", "utf8")).toContain(
    `gitignore\n${EXCLUDED.join("\n")}\n\`\`\``,
  );
});

test.each(NAMES)("the workflow that init writes is woken by /%s", (name) => {
  expect(readFileSync("templates/workflow.yml", "utf8")).toContain(`comment.body, '/${name}')`);
});
