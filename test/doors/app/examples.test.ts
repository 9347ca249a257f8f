import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { appEventsOf } from "../../../src/hosts/github/app-events.ts";
import { MANIFEST } from "../../support/app.ts";
import { appWorld } from "../../support/app-world.ts";

/** Every App is sent these too, without asking. */
const UNASKED = [
  "ping",
  "installation",
  "installation_repositories",
  "github_app_authorization",
  "check_suite",
];

const examples = createRequire(import.meta.url)("@octokit/webhooks-examples")
  .filter(({ name }) => [...MANIFEST.default_events, ...UNASKED].includes(name))
  .flatMap(({ name, examples }) => examples.map((payload) => ({ name, payload })));

test("every published payload of our events is handled or ignored without an error", async () => {
  // The examples label an issue "bug", and their pull request is number 2.
  const { start, addRepo } = await appWorld({ config: "label: bug\nreport_on_all_prs: true" });
  const hello = await addRepo("Codertocat", { name: "Hello-World" });
  hello.openIssue({ title: "Spelling error in the README file", labels: ["bug"], by: "Codertocat" });
  const pull = hello.openPull({ title: "Update the README", files: { "README.md": "Hello\n" } });
  const octo = await addRepo("octo-org", { name: "octo-repo" });
  const server = await start();

  expect(new Set(examples.map(({ name }) => name)).size).toBe(
    MANIFEST.default_events.length + UNASKED.length,
  );
  for (const { name, payload } of examples) {
    // No stand-in can have a commit with the example's own id.
    const group = payload.merge_group && {
      merge_group: { ...payload.merge_group, head_sha: octo.git("rev-parse", "main") },
    };
    expect(await server.deliver(name, { ...payload, ...group }), `${name}.${payload.action}`).toBe(200);
  }
  await server.idle();

  expect(server.errors()).toEqual([]);
  expect(await server.metric("plan_council_deliveries_total")).toBe(examples.length);
  expect(hello.pulls.filter(({ merged }) => merged).map(({ head }) => head)).toEqual(["plan/session-1"]);
  expect(Object.keys(hello.statusesOf(pull.headSha))).toHaveLength(2);
  expect(Object.keys(octo.statusesOf("main"))).toHaveLength(2);
});

test("the published payloads wake a plan when they are about its branch, unless they are our own doing", () => {
  const waking = (self?: string) =>
    examples.flatMap(({ name, payload }) => {
      const onPlan = JSON.parse(
        JSON.stringify(payload).replace(/"(changes|master)"(?!:)/g, '"plan/session-7"'),
      );
      const wakes = appEventsOf(name, { ...onPlan, sender: { login: "plan-council[bot]" } }, self).some(
        ({ kind, branch, to }) => kind === "wake" && branch === "plan/session-7" && to === "publish",
      );
      return wakes ? `${name} ${payload.action ?? payload.state}` : [];
    });

  // Each status among them is of a commit that its branches have since left behind.
  expect([...new Set(waking())].sort()).toEqual([
    "check_run completed",
    "pull_request closed",
    "pull_request ready_for_review",
    "pull_request reopened",
    "pull_request synchronize",
    "pull_request_review dismissed",
    "pull_request_review submitted",
    "pull_request_review_thread resolved",
  ]);
  expect(waking("plan-council[bot]")).toEqual([]);
});
