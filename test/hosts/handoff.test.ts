import { expect, test } from "vitest";
import { until } from "../support/app.ts";
import { appWorld } from "../support/app-world.ts";
import { drafting, step } from "../support/drafts.ts";
import { panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

const CHAIN = [
  step("S-1", "Write the notes", { covers: ["R-1"] }),
  step("S-2", "Index the notes", { covers: [], dependsOn: ["S-1"] }),
  step("S-3", "Export the notes", {
    files: [{ path: "scripts/export.js", action: "change" }],
    covers: [],
    dependsOn: ["S-2"],
  }),
];
const respond = panel({ strategy: { depth: "quick" }, draft: drafting({ steps: CHAIN }) });
const STEPWISE = "handoff: {label: agent, next: true}";

/** Each time that an agent was signalled, as "S-1 agent". */
const signals = ({ repo }) =>
  repo.issues
    .slice(1)
    .flatMap(({ title, events }) =>
      events.flatMap(({ event, label, assignee }) =>
        ["labeled", "assigned"].includes(event) ? `${/S-\d/.exec(title)} ${label ?? assignee}` : [],
      ),
    );

const issueOf = ({ repo }, id: string) => repo.issues.find(({ title }) => title.includes(`(${id} `));

/** Merges a pull request that builds a step, and returns the event. */
function build({ repo }, id: string, says: object = { message: `Build\n\nPlan-Implements: 1/${id}` }) {
  const { number } = repo.openPull({ title: "Build", files: { [`${id}.md`]: "Built\n" }, ...says });
  repo.mergePull(number);
  return repo.pullEvent(number, "closed");
}

/** Issue 1 has its plan merged in #2, and we hold the token of `login`. */
async function merged(config: string, login = "planner[bot]") {
  const w = await world({ respond, config });
  await w.label();
  const as = { token: w.github.tokenFor(login) };
  return {
    ...w,
    as,
    async start(text = "", on = 2) {
      await w.say(`/plan start ${text}`, { on, as });
      return w.answers(on).at(-1);
    },
    merge: (event) => w.deliver("pull_request", event, as),
    writes: () =>
      w.github.requests.filter(({ operation }) => /addLabels|addAssignees/.test(operation)).length,
  };
}

test("a plan is handed over step by step as pull requests merge, each step once, though every delivery comes twice", async () => {
  const w = await merged(STEPWISE);
  const twice = (name: string, event) => Promise.all([1, 2].map(() => w.deliver(name, event, w.as)));
  await twice("issue_comment", w.repo.comment(2, "/plan start"));
  expect(signals(w)).toEqual(["S-1 agent"]);
  expect(w.repo.issues.filter(({ state }) => state === "open")).toHaveLength(4);
  expect(w.answers(2)).toEqual([
    expect.stringMatching(/^- S-1 \(#3\) is handed over.\n- S-2 .* will follow.*\n- S-3 /),
  ]);

  const first = build(w, "S-1", { body: "Closes #3" });
  await twice("pull_request", first);
  expect(signals(w)).toEqual(["S-1 agent", "S-2 agent"]);
  expect(w.repo.commentsOn(first.pull_request.number)).toMatchObject([
    { body: expect.stringMatching(/S-2 \(#\d\) is handed over/) },
  ]);

  // An agent may take its label off when it has begun.
  issueOf(w, "S-2").labels.length = 0;
  await w.merge(first);
  expect(await w.start()).toContain("was handed over before");
  await twice("pull_request", build(w, "S-2"));
  expect([signals(w), w.writes()]).toEqual([["S-1 agent", "S-2 agent", "S-3 agent"], 3]);
});

test("a runner that dies before the label, or after it, loses no step and doubles none", async () => {
  const w = await merged(STEPWISE);
  const failing = (name: string) =>
    w.github.intercept(({ operation }) => (operation === name ? { status: 502, body: {} } : undefined));
  let mend = failing("issues.addLabels");
  await expect(w.start("S-1")).rejects.toThrow("502");
  expect(w.repo.commentsOn(2).at(-1).body).toContain("`/plan start` command again");
  mend();
  expect(await w.start("S-1")).toContain("S-1 (#3) is handed over");

  const event = build(w, "S-1");
  mend = failing("issues.updateComment");
  await expect(w.merge(event)).rejects.toThrow("502");
  mend();
  issueOf(w, "S-2").labels.length = 0;
  await w.merge(event);
  expect(signals(w)).toEqual(["S-1 agent", "S-2 agent"]);
  expect(w.repo.commentsOn(4).at(-1).body).toContain("has been handed over with the label `agent`");
});

test("nothing follows in a plan that nobody has started, and no step that is blocked or stale is handed over", async () => {
  const w = await merged(STEPWISE);
  await w.say("/plan issues");
  await w.say("/plan start", { by: "mallory", as: w.as });
  w.repo.comment(4, "<!-- plan-council:handoff-queued -->\nGo on.", "mallory");
  expect(await w.start("", 4)).toBe("- S-2 is not handed over, because it is blocked by S-1.\n");
  expect(await w.start("2")).toContain("Name a step of plan 1 (S-1, S-2, S-3)");
  expect(await w.merge(build(w, "S-1"))).toMatchObject({ kind: "ignored" });
  expect(signals(w)).toEqual([]);

  await w.start();
  w.repo.push({ files: { "scripts/export.js": null } });
  const event = build(w, "S-2", { body: "Plan-Implements: 1/S-2" });
  expect((await w.merge(event)).summary).toContain("S-2 does not count as done");
  w.repo.closeIssue(4);
  expect((await w.merge(event)).summary).toContain("S-3 is not handed over, because it is **stale**");
  expect(await w.start("S-3")).toContain("`scripts/export.js` is gone");
  expect(signals(w)).toEqual(["S-2 agent"]);
});

const configure = (w, handoff: string) =>
  w.repo.push({ files: { ".github/plan-council.yml": `handoff: ${handoff}` } });

test("an outsider's pull request that names the next step holds it only until a maintainer names it", async () => {
  const w = await merged(STEPWISE);
  await w.start();
  w.repo.openPull({
    title: "Mine",
    body: "Plan-Implements: 1/S-2",
    files: { a: "a" },
    fork: true,
    by: "mallory",
  });
  const { summary } = await w.deliver("pull_request", build(w, "S-1"), w.as);
  expect([signals(w), summary]).toEqual([
    ["S-1 agent"],
    expect.stringContaining("comment `/plan start S-2`"),
  ]);
  await w.start("S-2");
  expect(signals(w)).toEqual(["S-1 agent", "S-2 agent"]);
});

test("where no agent would start the answer says so, and the step can still be handed over once that is mended", async () => {
  const w = await merged("handoff: {label: agent}", "github-actions[bot]");
  expect(await w.start()).toContain("the workflow's own token starts no other workflow");
  configure(w, "{assignee: Copilot}");
  expect(await w.start()).toContain("only a person's token can assign Copilot");
  configure(w, "{assignee: stranger}");
  expect(await w.start()).toContain("GitHub would not assign `stranger`");
  configure(w, "{}");
  expect(await w.start("S-1")).toContain("set `handoff` in the config");
  expect([signals(w), w.repo.commentsOn(3)]).toEqual([[], []]);

  configure(w, "{assignee: copilot}");
  w.as.token = w.github.tokenFor("alice");
  expect(await w.start()).toContain("S-1 (#3) is handed over");
  expect(await w.merge(build(w, "S-1"))).toMatchObject({ kind: "ignored" });
  expect(signals(w)).toEqual(["S-1 Copilot"]);
});

test("an assignment by the workflow's own token is not said to start anything", async () => {
  const w = await merged("handoff: {assignee: alice}", "github-actions[bot]");
  expect(await w.start()).toContain("S-1 (#3) is assigned to `alice`, but that starts no workflow");
  expect(signals(w)).toEqual(["S-1 alice"]);
});

test("the App goes on with a started plan after a restart", async () => {
  const w = await appWorld({ respond, config: STEPWISE });
  let server = await w.start();
  await server.deliver("issues", w.label());
  await w.merged();
  await server.deliver("issue_comment", w.repo.comment(1, "/plan start"));
  await until("S-1 is handed over", () => w.repo.commentsOn(1).at(-1).body.includes("is handed over"));
  const first = build(w, "S-1");
  await server.deliver("pull_request", first);
  await until("S-2 is handed over", () => w.repo.commentsOn(first.pull_request.number).length > 0);
  await server.stop("SIGKILL");

  server = await w.start();
  const second = build(w, "S-2");
  for (const event of [first, second, second]) await server.deliver("pull_request", event);
  // The first merge's second delivery may find S-3 ready too, so either pull request's runner may hand it over.
  await until("S-3 is handed over", () => signals(w).length > 2);
  await server.idle();
  expect([signals(w), server.errors()]).toEqual([["S-1 agent", "S-2 agent", "S-3 agent"], []]);
});
