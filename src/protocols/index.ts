import { UsageProblem } from "../engine/errors.ts";
import { slashIn } from "../text/slash.ts";
import { council } from "./council/protocol.ts";
import { planning } from "./planning/protocol.ts";
import type { Protocol, Slash } from "./protocol.ts";

export const PROTOCOLS: readonly Protocol[] = [planning, council];

export const NAMES = PROTOCOLS.map(({ name }) => name);

/** The folders of refs that sessions' branches are in, each with its final slash. */
export const BRANCH_FOLDERS = PROTOCOLS.map(({ branchOf }) => branchOf("").replace(/[^/]*$/, ""));

export function protocolNamed(name: string): Protocol {
  const protocol = PROTOCOLS.find((one) => one.name === name);
  if (protocol) return protocol;
  throw new UsageProblem(`There is no kind of session "${name}". Choose from: ${NAMES.join(", ")}.`);
}

/** The slash command in a comment on issue or pull request `number`, with the protocol that it is for. */
export function commandIn(comment: string, number = 0): { protocol: Protocol; slash: Slash } | undefined {
  const found = slashIn(comment, NAMES);
  const protocol = PROTOCOLS.find(({ name }) => name === found?.name);
  return found && protocol && { protocol, slash: protocol.read(found.rest, { number, names: NAMES }) };
}

/** The session that a branch is for, if it is for one. */
export function sessionOn(branch: string): { protocol: Protocol; id: string } | undefined {
  const protocol = PROTOCOLS.find(({ branchOf }) => branch.startsWith(branchOf("")));
  return protocol && { protocol, id: branch.slice(protocol.branchOf("").length) };
}
