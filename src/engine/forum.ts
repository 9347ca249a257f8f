import { z } from "zod";
import type { Unrecorded } from "./spend.ts";
import type { Doc, Words } from "./templates.ts";
import type { Drifted, Tip } from "./tip.ts";

/** Something that a person with write access asked for. Whoever makes one has checked that access. */
export interface Command {
  id: string;
  by: string;
  at: string;
  verb: string;
  text: string;
  /** What it was said about, where the place that it was said in tells. */
  about?: string;
  /** Posted in passing, like a line comment. It starts nothing: a running session or the next command takes it up. */
  passive?: boolean;
  /** For one that cannot be obeyed in any state: all that it gets. */
  refusal?: Doc;
}

export interface Thread {
  key: string;
  /** By path inside the repository. Undefined when the quoted passage cannot be found. */
  anchor: { path: string; line: number } | undefined;
  opening: Doc;
  replies: Doc[];
  resolved: boolean;
}

export interface Review {
  key: string;
  /** The commit that its lines are in, if that is not the session's own head. */
  commit?: string;
  body: Doc;
  /** The most important first: only the first few get a line comment, and the rest join the body. */
  threads: Thread[];
}

export interface Status {
  context: string;
  state: "pending" | "success" | "failure";
  description: string;
}

/** How a session should look from outside. */
export interface View {
  title: string;
  words: Words;
  comment: Doc;
  /** What has come of a session at rest, for the places that lead to its comment. */
  overview?: Doc | undefined;
  reviews?: Review[];
  /** Replies to commands that were obeyed, by their id, for a forum that has a thread to put them in. */
  replies?: { to: string; reply: Doc }[];
  statuses?: Status[];
  /** The work is done, and nobody has spoken against it. At most a person's say-so is lacking. */
  ready?: boolean;
  /** Present only when the gate is open, and the merge has yet to be tried. */
  merge?: { subject: string; body: string } | undefined;
}

export const Landing = z.discriminatedUnion("kind", [
  /** `sha` is the session's last commit that the merge took in. */
  z.object({ kind: z.literal("merged"), sha: z.string(), keptTrail: z.boolean(), trail: z.string() }),
  /** A merge queue has it, and will merge it if its checks pass. */
  z.object({ kind: z.literal("queued") }),
  /** Only a person can put it in the merge queue. */
  z.object({ kind: z.literal("unqueued"), why: z.enum(["removed", "token"]) }),
  /** The repository's rules do not allow the merge yet. */
  z.object({ kind: z.literal("held"), reason: z.string() }),
]);
export type Landing = z.infer<typeof Landing>;
export type Merged = Extract<Landing, { kind: "merged" }>;

/** What came of one try at a merge. `unsettled`: it was refused for a reason that may soon pass. */
export type Attempt = Landing | { kind: "unsettled"; reason: string } | "moved";

/** The branch that a session is for has been deleted, or no longer has commits that a merge would bring in. */
export const LostBase = z.object({ kind: z.enum(["base-deleted", "base-rewritten"]), branch: z.string() });
export type LostBase = z.infer<typeof LostBase>;

export interface Heard {
  /** Those that have no answer yet. */
  commands: Command[];
  /** Present once the session is read-only. */
  merged?: Merged;
  lostBase?: LostBase | undefined;
  /** Present unless the base is lost, or the session has none. */
  tip?: Tip | undefined;
  unrecorded?: Unrecorded[];
}

/** What bears on a merge, and the branch's own files cannot say. */
export interface Facts {
  lostBase: LostBase | undefined;
  /** Paths outside the session's folder that the branch changes, the sources of renames included. */
  outside: string[];
  /** The branch that a merge would go to, where that is not the session's base. */
  retargetedTo: string | undefined;
  /** The ids of other sessions, held in the same place, that have yet to be decided. */
  undecided: string[];
  /** The maintainers whose latest review asks for changes, and those whose latest approves this very commit. */
  changesRequestedBy: string[];
  approvedBy: string[];
  /** A maintainer's latest try at steering, whether or not it could be read. */
  lastCommand: Pick<Command, "id" | "by" | "verb"> | undefined;
  issueClosed: boolean;
  redrafted: boolean;
  /** Who merges, as the config says now. With a config that cannot be read, nobody knows. */
  merge: "auto" | "manual" | { problem: string };
}

/** Where people watch a session and speak to it. Every method is safe to repeat. */
export interface Forum {
  /** Makes or reopens the place itself, such as the pull request. It runs before any model call. */
  open(view: View, sha: string): Promise<void>;
  read(since: string): Promise<Heard>;
  /** Replies to a command that changed nothing, which is then never read again. */
  answer(command: Command, answer: Doc): Promise<void>;
  /** `unrecorded` comes back from each later `read`, in place of what was published before. */
  publish(view: View, sha: string, unrecorded: Unrecorded[]): Promise<void>;
  /** Follows a `read`, and is asked only at rest. Left out where nothing is ever merged. */
  look?(sha: string): Promise<Partial<Facts>>;
  /** Shows that the work awaits people's eyes. */
  markReady?(): Promise<void>;
  /** Merges that very commit. */
  merge?(sha: string, message: NonNullable<View["merge"]>): Promise<Attempt | undefined>;
  /** Calls off a merge that was under way at the last `read`, where a merge can take time. */
  withdraw?(): Promise<void>;
}

export interface Surroundings extends Facts {
  landing: Landing | undefined;
  drift: Drifted[];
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
  drift: [],
  unheard: 0,
};
