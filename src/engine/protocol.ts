import type { ZodType } from "zod";
import type { Files } from "./branch.ts";
import type { Command, Facts, Landing, View } from "./forum.ts";
import type { Source } from "./model.ts";
import type { Repo } from "./repo.ts";
import type { Session, Words } from "./session.ts";

/** A template and its data. Rendering escapes the data for the place where it lands. */
export interface Doc {
  template: string;
  data: object;
}

export interface Persona {
  name: string;
  /** What follows `Persona-` in the reasoning log. */
  tag: string;
  /** The key under `models` in the config, and the row under which its cost is shown. */
  role: string;
}

/** The author of every commit that no model wrote. */
export const ORCHESTRATOR: Persona = { name: "orchestrator", tag: "00", role: "orchestrator" };

type Problems = string[] | Promise<string[]>;

export interface Question<R> {
  /** Who the model is. */
  persona: Doc;
  /** What every step of this phase reads. It is cached, so it must not depend on who asks. */
  reading?: Doc;
  job: Doc;
  reply: ZodType<R>;
  /** A small question that a step puts to someone else on the way. It gets no preamble. */
  aside?: { name: string; persona: Persona };
  /** Gives the model web search, and is told of the pages that it finds. */
  onSearch?(found: Source[]): void;
  /** The most repair turns, of all kinds together, where that is fewer than usual. */
  repairs?: number;
  /** Problems that go back to the author, and fail the step if they outlast its repair turns. */
  must?(reply: R): Problems;
  /** Problems that go back to the author, and are let through if they outlast its repair turns. */
  should?(reply: R): Problems;
}

/** All that a step can reach. */
export interface StepInput {
  repo: Repo;
  /** The session's files when the phase began. */
  files: Files;
  /** The reasoning log of the finished phases, summarised if it is long. */
  log: string;
  /** Whether the config allows web search. */
  research: boolean;
  /** What the record does to every text: it redacts secrets and this machine's paths. */
  scrub(text: string): string;
  /** The headings and labels of our documents, in English. */
  phrases: readonly string[];
  ask<R>(question: Question<R>): Promise<R>;
}

/** One commit's worth of progress. */
export interface Change<S> {
  state: S;
  /** null deletes. */
  files?: Record<string, Doc | { json: unknown } | null>;
  subject: string;
  rationale: string;
  /** For the documents of this commit and all later ones. */
  words?: Words;
  /** For a command that asks for no step: a session that has halted stays so. */
  keepsHalt?: boolean;
  /** Records a digest of each file that the step could read or wrote, so that any later edit shows. */
  seal?: boolean;
}

export interface Step<S> {
  /** `<phase>` or `<phase>/<who>`. */
  id: string;
  persona: Persona;
  round: number;
  /** Steps run side by side, so each returns a function, which is applied to the state as it then is. */
  run(input: StepInput): Promise<(latest: S) => Change<S>>;
}

export interface Surroundings extends Facts {
  landing: Landing | undefined;
  /** How many passive commands wait to be taken up. */
  unheard: number;
}

/** For a session that is running or halted, whose gate is shut whatever surrounds it. */
export const UNSEEN: Surroundings = {
  lostBase: undefined,
  outside: [],
  retargetedTo: undefined,
  undecided: [],
  changesRequestedBy: [],
  approvedBy: [],
  lastCommand: undefined,
  issueClosed: false,
  redrafted: false,
  merge: "auto",
  landing: undefined,
  unheard: 0,
};

export interface Protocol<S extends object> {
  name: string;
  state: ZodType<S>;
  /** The commit that models read, and the text for which its files are ranked. */
  topic(session: Session<S>): {
    commit: string;
    /** The branch that it is from. */
    ref?: string;
    request: string;
    /** Only for the head of a pull request: what is hidden there beside what the config names. */
    hidden?: readonly string[];
  };
  /** Phases whose latest log entry survives a summary word for word. */
  pinned: readonly string[];
  /** The steps that are due, all of one phase. None: the session is at rest. */
  next(state: S): Step<S>[];
  /** A change, or the answer that says why there is none. `stop` and `resume` never get here. */
  obey(session: Session<S>, command: Command): Change<S> | Doc;
  view(session: Session<S>, surroundings: Surroundings): View;
}
