import { drafting, replacing, step } from "./drafts.ts";
import { askedIn, panel, planStep } from "./replies.ts";
import { world } from "./world.ts";

const STEPS = [
  planStep({ covers: ["R-1"] }),
  step("S-2", "Serve the notes", {
    files: [{ path: "src/server.js", action: "change" }],
    details: "Add `GET /notes`.",
    traps: [{ fact: "Every other path is a code.", path: "src/server.js", quote: "request.url.slice(1)" }],
    tests: ["`/notes` answers 200.", "`/notes/x` answers 404."],
    dependsOn: ["S-1"],
    covers: ["R-1"],
  }),
  step("S-3", "Export the notes", { files: [{ path: "scripts/export.js", action: "change" }], covers: [] }),
];

/** A quick plan of three steps, in the demo's repository. */
export const PLANNING = { strategy: { depth: "quick" }, draft: drafting({ steps: STEPS }) };

/** What main does to S-2's file and to S-3's. */
export const moveOn = (repo) =>
  repo.push({
    files: {
      "src/server.js": null,
      "src/app.js": `${repo.git("show", "main:src/server.js")}\n`,
      "scripts/export.js": null,
    },
  });

/** The Architect's answer to that: S-2 follows its file, S-3 goes, and S-4 is new. */
export const REFITTING = {
  architecture: {
    edits: [
      { op: "files", in: "S-2", files: [{ path: "src/app.js", action: "change" }], covers: ["R-1"] },
      { op: "drop", in: "S-2", old: "Every other path is a code." },
      replacing("Add `GET /notes`.", "Add `GET /notes` to the app.", "S-2"),
      { op: "remove", in: "S-3" },
      { op: "step", step: step("S-4", "Index the notes", { covers: [] }), after: "S-2" },
    ],
  },
};

/** A scene for `check`: every claim is met by this line, but for those that `marks` change. */
export const marking =
  (evidence: { path: string; quote: string }, marks = {}) =>
  (call) => ({
    reply: {
      rationale: "It was traced.",
      deviations: [],
      claims: askedIn(call).ids.map((id) => ({
        id,
        verdict: "met",
        reason: "It is so.",
        ...evidence,
        ...marks[id],
      })),
    },
  });

/** Issue 1 has its plan merged in #2, and its steps' issues are #3 to #5. `play` sets the scenes from now on. */
export async function withIssues(options = {}) {
  let respond = panel({ ...PLANNING, ...options.scenes });
  const w = await world({ respond: (call) => respond(call), ...options });
  await w.label();
  await w.say("/plan issues");
  w.model.calls.length = 0;
  return {
    ...w,
    play(scenes) {
      respond = panel(scenes);
    },
    pushed(number: number, { action = "synchronize", by = "alice", as = {} } = {}) {
      w.clock.skip(2_000);
      return w.deliver("pull_request", w.repo.pullEvent(number, action, by), as);
    },
    checkComment: (number: number) =>
      w.repo
        .commentsOn(number)
        .flatMap(({ body }) => (body.startsWith("<!-- plan-council:check ") ? body : [])),
    conformance: (number: number) =>
      w.repo.statusesOf(w.repo.pulls.find((pull) => pull.number === number).headSha)[
        "plan-council/conformance"
      ],
  };
}

/** Commit ids and costs differ from run to run. */
export const timeless = (text: string) =>
  text
    .replace(/\(http\S+\/\.plans/g, "(.plans")
    .replace(/`[0-9a-f]{8}`/g, "`00000000`")
    .replace(/\$\d+\.\d\d/g, "$0.00")
    .replace(/^<!--.*\n/gm, "");
