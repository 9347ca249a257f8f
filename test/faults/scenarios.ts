import { expect } from "vitest";
import { ADVISORS, tension } from "../support/debate.ts";
import { marking, moveOn, REFITTING, withIssues } from "../support/life.ts";
import { objection, panel, planStep } from "../support/replies.ts";
import { world } from "../support/world.ts";
import type { Picture } from "./picture.ts";

export type World = Awaited<ReturnType<typeof world>>;
export type Event = [name: string, payload: unknown];

/** One event and all that follows from it. Each is as small as it can be and still make every kind of request. */
export interface Scenario {
  name: string;
  /** What has happened before, with no fault. */
  prepare(): Promise<World>;
  begin(w: World): Event;
  /** Holds the clean run to what the scenario is there for. */
  check(clean: Picture): void;
}

const [one, other] = ADVISORS;

const SCENES = {
  "review-1/testing": { objections: [objection("backend")] },
  "refine-1/backend": {
    answers: [{ id: "O-1", move: "adopted", text: "It is atomic now." }],
    edits: [
      {
        op: "step",
        step: planStep({ id: "S-2", files: [{ path: "MORE.md", action: "create" }], dependsOn: ["S-1"] }),
        after: "S-1",
      },
    ],
  },
  tensions: {
    tensions: [tension("Now or later", [one], [other]), tension("Simple or safe", [one], [other])],
  },
  synthesis: { defects: [{ path: "store.js", quote: "new Map()", text: "It is lost on a restart." }] },
};

const smallWorld = (depth = "full", config = "") =>
  world({
    respond: panel({ ...SCENES, strategy: { depth } }),
    config,
    repo: { from: undefined, files: { "store.js": "export {};\n" } },
  });

const PULL = 2;
const saying =
  (body: string) =>
  (w: World): Event => ["issue_comment", w.repo.comment(PULL, body)];

async function pullAfter(...commands: string[]): Promise<World> {
  const w = await smallWorld();
  w.repo.openPull({ title: "Keep links", files: { "store.js": "export const links = new Map();\n" } });
  for (const command of commands) await w.say(command, { on: PULL });
  return w;
}

async function planned(depth: string, config = ""): Promise<World> {
  const w = await smallWorld(depth, config);
  await w.label();
  return w;
}

const planning = (depth: string): Scenario[] => [
  {
    name: `a ${depth} session`,
    prepare: () => smallWorld(depth),
    begin: (w) => ["issues", w.repo.label(w.issue, "needs-plan")],
    check({ pulls: [pull], everGreen, commits }) {
      expect(commits).toContain(`strategy: ${depth}; seats backend, testing`);
      expect(pull).toMatchObject({ merged: true, threads: [{ resolved: true, comments: { length: 2 } }] });
      expect(everGreen).toEqual([
        "plan-council/audit at audit: PASS",
        "plan-council/consensus at audit: PASS",
      ]);
    },
  },
  {
    name: `a ${depth} plan that must not merge`,
    async prepare() {
      const w = await planned(depth, "merge: manual");
      w.repo.push({ files: { ".github/plan-council.yml": null } });
      w.repo.push({ branch: w.branch, files: { "store.js": "steal();\n" }, message: "Slip in code" });
      return w;
    },
    begin: saying("/plan resume"),
    check({ pulls: [pull], everGreen }) {
      expect(pull).toMatchObject({ merged: false, statuses: { "plan-council/audit": { state: "failure" } } });
      expect(everGreen).not.toContain("plan-council/audit at Slip in code");
    },
  },
  {
    name: `/plan issues on a ${depth} plan`,
    prepare: () => planned(depth),
    begin: saying("/plan issues"),
    check: ({ issues }) =>
      expect(issues).toMatchObject([{ subIssues: [3, 4] }, { blockedBy: [] }, { blockedBy: [3] }]),
  },
];

export const SCENARIOS: Scenario[] = [
  ...["quick", "full"].flatMap(planning),
  {
    name: "a refresh of a merged plan",
    async prepare() {
      const w = await withIssues();
      moveOn(w.repo);
      w.play(REFITTING);
      return w;
    },
    begin: (w) => ["issue_comment", w.repo.comment(4, "/plan refresh")],
    check({ pulls, issues }) {
      expect(pulls).toMatchObject([{ comments: { length: 3 } }, { merged: true }]);
      expect(issues.map(({ state }) => state)).toEqual(["open", "open", "open", "closed", "open"]);
    },
  },
  {
    name: "a check",
    async prepare() {
      const w = await withIssues();
      w.repo.openPull({ title: "Notes", body: "Closes #3", files: { "NOTES.md": "The notes\n" } });
      w.play({ check: marking({ path: "NOTES.md", quote: "The notes" }, { "R-1": { verdict: "unmet" } }) });
      return w;
    },
    begin: (w) => ["issue_comment", w.repo.comment(6, "/plan check")],
    check: ({ pulls: [, pull] }) =>
      expect(pull).toMatchObject({
        statuses: { "plan-council/conformance": { state: "failure" } },
        threads: { length: 1 },
      }),
  },
  {
    name: "a hand-off",
    prepare: () => planned("quick", "handoff: {assignee: alice, next: true}"),
    begin: saying("/plan start"),
    check: ({ issues }) =>
      expect(issues).toMatchObject([
        {},
        { assignees: ["alice"] },
        { assignees: [], comments: { length: 1 } },
      ]),
  },
  {
    name: "a council",
    prepare: pullAfter,
    begin: saying("/council"),
    check: ({ pulls: [pull] }) =>
      expect(pull).toMatchObject({ reviews: { length: 1 }, threads: [{ path: "store.js" }] }),
  },
  {
    name: "its first answer",
    prepare: () => pullAfter("/council"),
    begin: saying("/council decide A"),
    check: ({ commits }) => expect(commits).toContain("decide: alice answers A"),
  },
  {
    name: "its second answer",
    prepare: () => pullAfter("/council", "/council decide A"),
    begin: saying("/council decide D"),
    check: ({ commits }) => expect(commits).toContain("decide: alice answers D"),
  },
];
