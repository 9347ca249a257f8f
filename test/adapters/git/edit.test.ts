import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { editAt } from "../../../src/adapters/git/edit.ts";
import { openGit } from "../../../src/adapters/git/git.ts";
import { makeRepo } from "../../support/repos.ts";

const ALICE = "Alice Abbot <alice@example.com>";
const FORMATTER = "pre-commit-ci[bot] <1+pre-commit-ci[bot]@example.com>";

/** The edit that these commits, each an author and the plan's new text, amount to. */
async function editOf(...commits: [string, string][]) {
  const repo = makeRepo({ "README.md": "Hello" });
  repo.commit({ "s/status.yaml": "", "s/plan.md": "- Ours\n" }, "audit: PASS\n\nPlan-Step: audit-1");
  for (const [author, text] of commits) {
    writeFileSync(`${repo.dir}/s/plan.md`, text);
    repo.git("commit", "--all", "--message", "Change", "--author", author);
  }
  return editAt(await openGit(repo.dir), repo.git("rev-parse", "HEAD"), "s");
}

test.each([
  FORMATTER,
  "GitHub Action <ci@example.com>",
  "format <41898282+github-actions@example.com>",
  "Release Bot <release@example.com>",
  "ci <>",
])("a change by %s is nobody's wish", async (author) => {
  expect(await editOf([author, "* Ours\n"])).toBeUndefined();
});

test("a maintainer's change on top of a bot's is the maintainer's part alone", async () => {
  const edit = await editOf([FORMATTER, "* Ours\n"], [ALICE, "* Ours\n* More\n"]);
  expect(edit).toMatchObject({ by: "Alice Abbot", diff: expect.stringContaining(" * Ours\n+* More") });
});

test("putting back what a bot changed asks for nothing", async () => {
  expect(await editOf([FORMATTER, "* Ours\n"], [ALICE, "- Ours\n"])).toBeUndefined();
});
