import type { Commented, Issue } from "../../../adapters/github/events.ts";
import type { Base } from "../../../adapters/github/facts.ts";
import type { User } from "../../../adapters/github/repository.ts";
import type { Command, Forum } from "../../../engine/forum.ts";
import type { Cause } from "../../../engine/session.ts";
import type { Doc } from "../../../engine/templates.ts";
import type { Protocol, Slash } from "../../../protocols/protocol.ts";
import type { Host, Result } from "../host.ts";

/** A trusted person's call for a session, with the issue or pull request as it stood when they made it. */
export interface Trigger {
  issue: Issue;
  onPull: boolean;
  sender: User;
  cause: Cause;
  /** The comment that holds the call, and what follows its slash command. A label has neither. */
  comment?: { id: number; text: string };
  /** What the call means to a session that has begun already. */
  commands?: Command[];
  /** Told when the session is known to have a pull request of its own. */
  onOwnPull?(): void;
}

/** Where one session lives. */
export interface Place {
  id: string;
  /** The id of what started it. */
  cause: string;
  /** Its branch starts at that commit. */
  base: Base;
  /** The issue or pull request that it was asked for on. */
  issue: number | undefined;
  onPull: boolean;
  previous?: string | undefined;
  /** Another call may want the same id, and then this one goes on to the next place. */
  exclusive?: boolean;
}

/** One of the ways in which a session can show on GitHub. A protocol names its own. */
export interface ForumKind {
  /** Where the trigger's session may live, in the order in which to try. */
  places(host: Host, protocol: Protocol, trigger: Trigger): AsyncIterable<Place>;
  /** The session that a command is for, or one that it has to start; otherwise its answer. */
  find(
    host: Host,
    protocol: Protocol,
    event: Commented,
    slash: Slash,
  ): Promise<{ id: string } | { start: Trigger } | Doc | Result>;
  /** Undefined for a session that has nowhere to show. */
  open(
    host: Host,
    protocol: Protocol,
    place: Place,
    trigger?: Trigger,
  ): (Forum & { readonly pull?: { number: number } | undefined }) | undefined;
}
