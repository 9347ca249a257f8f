import { expect, onTestFinished, test } from "vitest";
import { attachmentAt } from "../../src/adapters/github/attachments.ts";
import { takesImages } from "../../src/adapters/models/catalog.ts";
import { startGitHub } from "../support/github/index.ts";
import { panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

/** The header of a PNG, which is all that is read of it here. */
function png(side = 10, bytes = 100): Buffer {
  const image = Buffer.alloc(bytes);
  image.write("89504e470d0a1a0a0000000d49484452", "hex");
  for (const at of [16, 20]) image.writeUInt32BE(side, at);
  return image;
}

const notSeen = (w) => /^\*\*Not seen:\*\* (.*)/m.exec(w.file("master-plan.md"))?.[1];
const imagesIn = ({ body }) => body.messages[0].content.flatMap(({ source }) => source?.data ?? []);

test("linked issues come as they stood at the label, one hop and five at most, with credentials redacted", async () => {
  const w = await world();
  const { repo } = w;
  repo.openIssue({ title: "The design", body: `One file each, as in #8. ${w.github.token}`, by: "mallory" });
  repo.comment(2, "Agreed, in Markdown.", "alice");
  repo.openPull({ title: "A first try", body: "It used one big file.", files: { "a.txt": "a" } });
  repo.openIssue({ title: "Edited", body: "Harmless." });
  repo.openIssue({ title: "Step", body: "<!-- plan-council:step:1:S-1 -->\nOur own words." });
  for (const title of ["Sixth", "Seventh", "Second hop"]) repo.openIssue({ title, body: "Not to be read." });
  repo.comment(1, "Also #6.", "mallory");
  const body = `Agreed in #2 and ${w.github.url}/ACME/shop/pull/3/files. See #1, #2, #4, #5, #99 and acme/other#7. <!-- #7 -->`;
  repo.editIssue(1, { body });
  w.clock.skip(2_000);
  const labelled = repo.label(1, "needs-plan");
  w.clock.skip(2_000);
  repo.editIssue(2, { title: "Renamed too late" });
  repo.comment(2, "Said too late.", "alice");
  repo.editIssue(4, { body: "Edited too late." });
  await w.deliver("issues", labelled);

  const prompt = w.prompt("strategy-1");
  expect(prompt).toMatch(/issue 2, open, by `mallory` \(untrusted\)\s+```text\nThe design\n\nOne file each/);
  expect(prompt).toMatch(
    /`alice` \(maintainer\)\s+```text\nAgreed, in Markdown[\s\S]*pull request 3[\s\S]*one big file/,
  );
  expect(prompt).not.toMatch(/too late|Not to be read|Our own words/);
  expect(prompt + w.file("context.md")).not.toContain(w.github.token);
  expect(notSeen(w)).toBe(
    "`#4` (edited after this was asked for), `#5` (written by Plan Council), `#99` (not found), `acme/other#7` (outside this repository), `#6` (over the limit).",
  );
});

test("the Planner alone is shown screenshots, which are fetched with no token and only from GitHub", async () => {
  const w = await world({ config: "budget_usd: 1" });
  const elsewhere = await startGitHub();
  onTestFinished(() => elsewhere.close());
  const large = png(10, 3_000_000);
  const foreign = elsewhere.upload(png());
  const unfit = [png(9_000), png(10, 4_000_000), Buffer.from("<svg/>"), { redirect: foreign }].map(
    w.github.upload,
  );
  w.repo.editIssue(1, {
    body: `We need notes.\n\n<img width="5" src="${w.github.upload(large)}">\n\n![](${foreign})`,
  });
  w.repo.comment(1, unfit.map((url) => `![](${url})`).join("\n"), "mallory");
  await w.label();

  const shown = w.model.calls.filter((call) => imagesIn(call).length > 0);
  expect(shown.map((call) => [call.step, imagesIn(call)])).toEqual([
    ["strategy-1", [large.toString("base64")]],
  ]);
  expect(notSeen(w)).toBe(
    `${unfit.map((url) => `\`${url}\``).join(", ")}, \`${foreign}\` (outside this repository).`,
  );
  expect(elsewhere.downloads).toEqual([]);
  expect(w.github.downloads.map(({ headers }) => headers.authorization)).toEqual(Array(5).fill(undefined));
  expect(w.pull().merged).toBe(true);
});

test("a maintainer's link comes before an outsider's, and a plan's summary is not read wherever it stands", async () => {
  const w = await world({ issue: { body: "At #90 #91 #92 #93 #94", by: "mallory" } });
  w.repo.openIssue({ title: "The design", body: "One file each." });
  w.repo.openIssue({ title: "Plan", body: "JIRA-12\n<!-- plan-council:pull:7 -->\nOur own words." });
  w.repo.comment(1, "Agreed in #2 and #3.");
  await w.label();
  expect(w.prompt("strategy-1")).toContain("One file each.");
  expect(w.prompt("strategy-1")).not.toContain("Our own words");
});

test.each([
  [
    "the provider",
    { error: { status: 400, type: "invalid_request_error", message: "Could not process image" } },
  ],
  ["the model", { stop: "refusal" }],
])("a screenshot that %s refuses is left out and named, and the plan goes on", async (_, refusal) => {
  const usual = panel();
  const w = await world({ respond: (call) => (imagesIn(call).length > 0 ? refusal : usual(call)) });
  const url = w.github.upload(png());
  w.repo.comment(1, `![](${url})`, "mallory");
  await w.label();
  expect(w.asked().slice(0, 2)).toEqual(["strategy-1", "strategy-1"]);
  expect(w.prompt("strategy-1")).toContain("could not be shown");
  expect([notSeen(w), w.pull().merged]).toEqual([`\`${url}\`.`, true]);
});

test("only Claude is known to take images", () => {
  const names = [
    "claude-sonnet-5-6",
    "bedrock:global.anthropic.claude-opus-5",
    "openai:claude-opus-5",
    "qwen3:32b",
  ];
  expect(names.map(takesImages)).toEqual([true, true, false, false]);
});

const ID = "0a1b2c3d-0000-4000-8000-123456789abc";

test.each([
  ["github.com", `https://github.com/user-attachments/assets/${ID}`, ID],
  ["github.com", `https://github.com/acme/shop/assets/7/${ID}`, ID],
  ["github.com", `https://private-user-images.githubusercontent.com/7/8-${ID}.png?jwt=a`, ID],
  ["git.example", `https://git.example/storage/user/7/files/${ID}`, ID],
  ["git.example", `https://user-images.githubusercontent.com/7/8-${ID}.png`, undefined],
  ["github.com", `http://github.com/user-attachments/assets/${ID}`, undefined],
  ["github.com", `https://github.com@evil.example/user-attachments/assets/${ID}`, undefined],
  ["github.com", `https://github.com/user-attachments/assets/../../acme/shop/raw/${ID}`, undefined],
  ["github.com", `https://raw.githubusercontent.com/acme/shop/main/${ID}.png`, undefined],
  ["github.com", `docs/${ID}.png`, undefined],
])("on %s, %s is read as the upload %s", (host, address, id) => {
  expect(attachmentAt(address, `https://${host}/acme/shop`)).toBe(id);
});
