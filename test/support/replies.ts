import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import { templates } from "../../src/hosts/templates.ts";
import { councilReply } from "./debate.ts";
import type { Call, Respond } from "./model/index.ts";

export const DEMO_REPO = fileURLToPath(new URL("../../demo/repo", import.meta.url));
export const DEMO_REQUEST = readFileSync(new URL("../../demo/request.md", import.meta.url), "utf8");

export function demoScript(name = "plan") {
  return parse(readFileSync(new URL(`../../demo/${name}.yaml`, import.meta.url), "utf8"), { merge: true });
}

/** Plays one of the demo's scripts on the stand-in model. */
export function playing(script = demoScript()): Respond {
  return ({ step, turn }) => {
    if (!script[step]) throw new Error(`The script has no reply for ${step}`);
    return turn === 0 && script[step].tools ? { tools: script[step].tools } : { reply: script[step].reply };
  };
}

/** What a task asks to be answered. */
export interface Asked {
  seats: string[];
  peers: string[];
  ids: string[];
  referred: string[];
  covers: string[];
}

/** The ids and names that a task ends with, by what the replies here do with them. */
export function askedIn({ task }: Pick<Call, "task">): Asked {
  const given = JSON.parse(task.split("<ids>")[1]?.split("</ids>")[0] ?? "{}");
  return {
    seats: given.roster ?? given.chosen ?? given.advisors ?? given.shifts ?? [],
    peers: given.plans ?? [],
    ids:
      given.positions ??
      given.answers ??
      given.instructions ??
      given.confirmations ??
      given.comments ??
      given.claims ??
      [],
    referred: given.referrals ?? [],
    covers: given.covers ?? [],
  };
}

export const planStep = (changes = {}) => ({
  id: "S-1",
  title: "Write the notes",
  files: [{ path: "NOTES.md", action: "create" }],
  details: "Describe the change.",
  traps: [],
  tests: ["The notes exist."],
  dependsOn: [],
  shipsWith: [],
  covers: ["R-1"],
  permissions: { network: [], secrets: [], writesOutside: [] },
  ...changes,
});

export const plan = (changes = {}) => ({
  title: "Write notes",
  summary: "Add notes.",
  choices: [],
  behaviour: "",
  steps: [planStep()],
  verify: [["npm", "test"]],
  notDoing: [],
  risks: [],
  breaking: false,
  ...changes,
});

export const objection = (author: string, severity = "blocker", file = `draft-${author}.md`) => ({
  file,
  severity,
  quote: `Do it the ${author} way.`,
  claim: "This loses data.",
  evidence: "A crash leaves half a file.",
  remedy: "Write it atomically.",
});

export const FAILING = {
  verdict: "FAIL",
  findings: [
    { finding: "The export breaks.", evidence: "It reads the file.", remedy: "Mend it.", blocking: true },
  ],
};

/** The dullest valid reply to any step, in any repository. */
export function plainReply(step: string, { seats, peers, ids, referred, covers }: Asked) {
  const debated = councilReply(step.replace(/^council-/, ""), seats);
  if (debated) return debated;
  const [phase = "", name = ""] = step.split("/");
  const rationale = `The rationale of ${step}.`;
  const own = plan({ summary: `Add notes. Do it the ${name} way.`, steps: [planStep({ covers })] });
  const replies = {
    strategy: {
      title: "Write notes",
      intent: "People need notes.",
      // Whatever was asked, its brief says this.
      requirements: [{ id: "R-1", text: "There are notes.", quote: "asked for a plan" }],
      evidence: [],
      boundary: null,
      size: "small",
      depth: "full",
      researchNeeds: [],
      questions: [],
      roster: (seats.length > 0 ? seats : ["backend", "testing"]).map((seat) => ({
        name: seat,
        focus: "Its part.",
      })),
      rosterWasRequested: false,
      inEnglish: true,
    },
    security: {
      threats: [{ id: "T-1", category: "tampering", text: "Someone edits the notes." }],
      constraints: [{ id: "SC-1", answers: ["T-1"], text: "The notes are reviewed." }],
    },
    draft: { plan: own },
    review: {
      plans: peers.map((author) => ({ author, strengths: ["It is small.", "It is clear."] })),
      objections: [],
      positions: ids.map((id) => ({ id, move: "held", text: "A crash test would persuade me." })),
    },
    refine: {
      yieldTo: null,
      answers: ids.map((id) => ({ id, move: "declined", text: "The file is never half written." })),
      edits: [],
    },
    architecture: {
      chosen: seats[0] ?? null,
      instructions: ids.map((id) => ({ id, change: `S-1 now follows ${id}.` })),
      choices: [],
      edits: ids.map((id) => ({ op: "add", in: "S-1", text: `S-1 now follows ${id}.` })),
    },
    specs: { edits: [] },
    remarks: { comments: ids.map((id) => ({ id, kind: "request", answer: "", citations: [] })) },
    answer: { answer: "It is simpler.", citations: [] },
    check: {
      claims: ids.map((id) => ({
        id,
        verdict: "met",
        reason: "It is there.",
        path: "NOTES.md",
        quote: "The notes",
      })),
      deviations: [],
    },
    audit: {
      confirmations: ids.map((id) => ({ id, shown: true, evidence: "It is in S-1." })),
      referrals: referred.map((id) => ({ id, upheld: false, reason: "It stands." })),
      findings: [],
      corrections: [],
      verdict: "PASS",
    },
  };
  return { rationale, ...replies[phase.replace(/-\d+$/, "")] };
}

/**
 * A panel that agrees on everything, except where `scenes` say otherwise. A scene's key is a step, or the
 * start of one. An object is laid over the plain reply; a function may return an answer of any kind instead.
 */
export function panel(scenes = {}): Respond {
  return async (call) => {
    // A question on the side, such as `opening/x:character`, is matched only by a key that names it.
    const key = Object.keys(scenes).find(
      (start) => call.step.startsWith(start) && start.includes(":") === call.step.includes(":"),
    );
    const scene = key === undefined ? {} : scenes[key];
    const reply = plainReply(call.step, askedIn(call));
    if (typeof scene === "function") return (await scene(call, reply)) ?? { reply };
    return { reply: { ...reply, ...scene } };
  };
}

/** A scene for `panel`: calls these tools, and then gives the plain reply. */
export const toolsThen =
  (tools: { name: string; input: unknown }[]) =>
  ({ turn }: Call) =>
    turn === 0 ? { tools } : undefined;

/** A scene: the reply has these changes until it is sent back. */
export const atFirst = (changes: object) => (call: Call, reply: object) =>
  call.repair ? undefined : { reply: { ...reply, ...changes } };

/** A scene: something happens while the model thinks, and then it gives the plain reply. */
export const meanwhile = (happen: () => unknown) => async () => void (await happen());

/** A scene: the model refuses. */
export const REFUSAL = () => ({ stop: "refusal" });

/** Scenes in which `testing` raises one blocker, O-1, and neither side ever moves. */
export const BLOCKED = { "review-1/testing": { objections: [objection("backend")] } };

/** The steps that a change to a passed plan runs again. */
export const REDESIGN = ["architecture-2", "audit-2"];

/** A scene for a `:headings` step, which translates in a way that shows which words went through it. */
export const translator = (translate: (phrase: string) => string) => () => ({
  reply: {
    phrases: templates.phrases.map((phrase, at) => ({ number: at + 1, translation: translate(phrase) })),
  },
});
