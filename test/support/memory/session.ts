import { parse } from "yaml";
import { CONFIG_PATHS, parseConfig } from "../../../src/config/config.ts";
import { advance } from "../../../src/engine/advance.ts";
import { choose } from "../../../src/hosts/models.ts";
import { templates } from "../../../src/hosts/templates.ts";
import { commandIn } from "../../../src/protocols/index.ts";
import { scrubber } from "../../../src/text/index.ts";
import { panel } from "../replies.ts";
import { memoryBranch } from "./branch.ts";
import { memoryClock } from "./clock.ts";
import { BASE, FILES, memoryCodebase } from "./codebase.ts";
import { memoryForum } from "./forum.ts";
import { memoryModel } from "./model.ts";

const dollars = (spent: { usd: number }[]) => Number(spent.reduce((sum, { usd }) => sum + usd, 0).toFixed(6));

/** A maintainer's words, or with `mallory`, an outsider's. */
export const remark = (text: string, by = "alice") => ({
  by,
  maintainer: by !== "mallory",
  text,
  place: null,
});

/** A session of `protocol` that has yet to begin, on issue 1. The loop, the protocol and the templates are real. */
export function session(protocol, options = {}) {
  const { files = FILES, secrets = [], roots = [], body = remark("We need notes."), comments = [] } = options;
  const config = parseConfig(CONFIG_PATHS[0], options.config ?? "");
  const caps = { models: [], prices: {}, mostUsd: options.mostUsd };
  const request = {
    id: protocol.forum === "pull" ? "1" : "1-1",
    by: "alice",
    title: "Write notes",
    text: "",
    on: { number: 1, description: body, comments },
    base: { ref: "main", commit: BASE },
    config,
    ...options.request,
  };
  const clock = memoryClock();
  const branch = memoryBranch();
  const forum = memoryForum(branch);
  forum.facts.merge = config.merge;
  const model = memoryModel(panel());
  const codebase = memoryCodebase(files, body.text);
  const cause = { id: "label", at: clock.now().toISOString() };
  const opening = { cause, change: async () => protocol.open(request) };
  const progress = [];
  let runners = 0;
  let shutdown = new AbortController();

  const ours = () => branch.history.filter(({ by }) => !by);
  const shown = () => forum.published.at(-1);
  const callsFor = (step: string) => model.calls.filter((call) => call.step === step);

  const s = {
    ...{ branch, forum, model, clock, caps, progress, opening, shown, callsFor },
    codebase: async () => codebase,

    /** Lays scenes over a panel that agrees on everything, in place of the earlier ones. */
    play(scenes = {}) {
      model.respond = panel(typeof scenes === "function" ? scenes(s) : scenes);
    },
    /** A new runner, which knows only what is on the branch and in the forum. */
    async run(wake = {}) {
      const { effort, research, language, instructions } = config;
      const outcome = await advance(
        protocol,
        {
          ...{ branch, forum, model, clock, templates, codebase: s.codebase, signal: shutdown.signal },
          session: protocol.sessionOf(request.id),
          runner: `runner-${++runners}`,
          settings: { ...choose(config, caps).settings, effort, research, language, instructions },
          scrub: scrubber({ secrets, roots }),
          report: (event) => progress.push(event),
        },
        { opening, ...wake },
      );
      return { ...outcome, report: protocol.report(outcome.session, outcome.surroundings) };
    },
    /** Runs until `step` is asked for, and leaves that runner hanging for ever, with its lease. */
    dieAt: (step: string) =>
      new Promise((dead, failed) => {
        s.play({ [step]: () => new Promise(() => setImmediate(dead)) });
        s.run().then(() => failed(new Error(`${step} was never asked for.`)), failed);
      }).then(() => s.play()),
    /** Asks the runners that are at work to let go. */
    shutDown() {
      shutdown.abort();
      shutdown = new AbortController();
    },

    /** Leaves a maintainer's comment, or a command as a host would make it, and wakes nobody. */
    post(said: string | object) {
      clock.skip(2_000);
      const command = typeof said === "string" ? commandIn(said, 1).slash : said;
      const id = `comment-${forum.commands.length + 1}`;
      forum.commands.push({ by: "alice", at: clock.now().toISOString(), ...command, id });
    },
    /** Posts, and wakes a runner. */
    say(said: string) {
      s.post(said);
      return s.run();
    },

    files: () => [...branch.history.at(-1).files.keys()].sort(),
    file: (name: string) => branch.history.at(-1).files.get(name),
    /** What status.yaml holds. */
    state: () => (({ state, run }) => ({ ...state, ...run }))(parse(s.file("status.yaml"))),
    subjects: (start = "") => ours().flatMap(({ subject }) => (subject.startsWith(start) ? subject : [])),
    commitOf: (step: string) => ours().findLast((commit) => commit.step === step),
    recordedUsd: () => dollars(Object.values(s.state().usage)),

    merged: () => forum.merged !== undefined,
    comment: () => shown().comment,
    /** The comment before anything is unfolded. */
    page: () => `${s.comment().split("\n\n<details")[0]}\n`,
    next: () => /^\*\*Next:\*\* (.*)/m.exec(s.comment())?.[1],
    lights: () => shown().statuses.map(({ state }) => state),
    threads: () => shown().reviews.flatMap(({ threads }) => threads),

    /** The steps that a model was asked for, once for each conversation. */
    asked: (start = "") =>
      model.calls.flatMap(({ step, turn }) => (turn === 0 && step.startsWith(start) ? step : [])),
    /** All that a step was shown, the last time that it was asked for. */
    prompt(step: string) {
      const { system, shared, task } = callsFor(step).at(-1);
      return [system, ...shared, task].join("\n");
    },
    /** Why a step's reply was first sent back. */
    repair: (step: string) => callsFor(step).find(({ repair }) => repair)?.repair,
    billedUsd: () => dollars(model.calls),
  };
  return s;
}
