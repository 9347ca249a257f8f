import type { Git } from "../../adapters/git/git.ts";
import type { Config } from "../../config/config.ts";
import { UsageProblem } from "../../engine/errors.ts";
import { protocolNamed } from "../../protocols/index.ts";
import type { Protocol } from "../../protocols/protocol.ts";
import type { Request } from "../../protocols/request.ts";
import { printable, terminal, visible } from "../../text/index.ts";
import type { Runtime } from "../ports.ts";
import { baseOf, configAt, openLocal, withRoster } from "./clone.ts";
import { checked, Start } from "./contract.ts";

type Asked = Pick<Request, "text" | "base" | "seats"> & {
  protocol: Protocol;
  git: Git;
  config: Config;
  id: string | undefined;
};

/** Finds all that can be wrong with a start before anything is written. */
export async function readStart(
  dir: string,
  input: Start,
  { report }: Pick<Runtime, "report">,
): Promise<Asked> {
  const protocol = protocolNamed(input.kind);
  const { words } = protocol;
  const { typed, id, specialists, depth, ...start } = checked(Start, input, words.request);
  const text = typed ? printable(start.text) : visible(start.text);
  if (text.trim() === "")
    throw new UsageProblem(`The ${words.request} cannot be used. It is empty. Say what you want.`);
  if (terminal(text) !== terminal(start.text)) {
    const message =
      "Markup that a page would hide, such as comments and attributes, is left out of the brief. Backticks keep it.";
    report({ kind: "warning", message });
  }
  const local = await openLocal(dir);
  const base = await baseOf(local, start.base);
  const usual = withRoster(await configAt(local, base.commit), specialists);
  // Seats that are named for this session outrank the config's depth too.
  const config = { ...usual, depth: depth ?? (specialists ? "full" : usual.depth) };
  return { protocol, git: local.git, config, id, text, base, seats: specialists && config.specialists };
}

export function titleOf(text: string): string {
  const [first = ""] = text.trim().split("\n");
  const characters = [...first.replace(/^#+\s+/, "")];
  return characters.length <= 100 ? characters.join("") : `${characters.slice(0, 99).join("")}…`;
}
