import type { ZodType } from "zod";
import type { Files } from "./branch.ts";
import type { Shown } from "./held.ts";
import type { Image, Replies, Source } from "./model.ts";
import type { Repo } from "./repo.ts";
import type { Doc, Prompt, Words } from "./templates.ts";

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
  persona: Prompt;
  /** Left out, it is what every role is told of the repository. False where the reading has all that is needed. */
  preamble?: boolean;
  /** What steps of other phases read too, byte for byte. */
  grounds?: Prompt;
  /** The code that the prompt quotes. The tools point to it, and do not repeat it. */
  passages?: readonly Shown[];
  /** A role whose phases come next. If it has another model, this one's cache must outlast them. */
  away?: string;
  /** What every step of this phase reads. It is cached, so it must not depend on who asks. */
  reading?: Prompt | readonly Prompt[];
  job: Prompt;
  images?: readonly Image[];
  reply: ZodType<R>;
  /** The ids and names that the reply must use, by the field that takes them. The task ends with them. */
  ids?: Record<string, readonly string[]>;
  /** A small question that a step puts to someone else on the way. It gets no preamble. */
  aside?: { name: string; persona: Persona };
  /** Gives the model web search, and is told of the pages that it finds. */
  onSearch?(found: Source[]): void;
  /** The most repair turns, of all kinds together, where that is fewer than usual. */
  repairs?: number;
  /** Problems that go back to the author, and fail the step if they outlast its repair turns. */
  must?(reply: R): Problems;
  /** Like `must`, but they are let through in the end. `reading` is each of its blocks as the model was shown it. */
  should?(reply: R, reading: readonly string[]): Problems;
}

/** All that a step can reach. */
export interface StepInput {
  repo: Repo;
  /** The session's files when the phase began. */
  files: Files;
  /** Whether the config allows web search. */
  research: boolean;
  /** What the record does to every text: it redacts secrets and this machine's paths. */
  scrub(text: string): string;
  /** The headings and labels of our documents, in English. */
  phrases: readonly string[];
  /** Those of the request's screenshots that can be had, and shown to this step's model. */
  images(urls: readonly string[]): Promise<Image[]>;
  ask<R>(question: Question<R>): Promise<R>;
}

/** One commit's worth of progress. */
export interface Change<S, O extends string = string> {
  state: S;
  /** What came of it, for the route to say what follows. With none, the phase stays as it is. */
  outcome?: O | undefined;
  /** `text` is a file that we wrote before. null deletes. */
  files?: Record<string, Doc | { json: unknown } | { text: string } | null>;
  subject: string;
  rationale: string;
  /** For the documents of this commit and all later ones. */
  words?: Words;
  /** For a command that asks for no step: a session that has halted stays so. */
  keepsHalt?: boolean;
  /** Records a digest of each file that the step could read or wrote, so that any later edit shows. */
  seal?: boolean;
}

/** Written as a method, so that one list can hold protocols with different states. */
type Apply<S, O extends string> = { apply(latest: S): Change<S, O> }["apply"];

export interface Step<S, O extends string = string> {
  /** Its kind's name, then any `-<number>`, then any `/<who>`. */
  id: string;
  persona: Persona;
  round: number;
  /** Those of its protocol, which the route adds. */
  replies?: Replies;
  /** Steps run side by side, so each returns a function, which is applied to the state as it then is. */
  run(input: StepInput): Promise<Apply<S, O>>;
}
