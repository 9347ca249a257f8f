import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { getStreamAsBuffer, MaxBufferError } from "get-stream";
import { commandLine } from "../../adapters/templates.ts";
import { messageOf, UsageProblem } from "../../engine/errors.ts";
import type { Protocol } from "../../protocols/protocol.ts";
import { MOST_REQUEST_CHARACTERS } from "../../protocols/request.ts";
import { printable, visible } from "../../text/index.ts";
import type { Terminal } from "./terminal.ts";

const TOO_LONG = `The brief is over ${MOST_REQUEST_CHARACTERS} characters. Commit the long part to the repository, and name its path.`;
const MOST_BYTES_PER_CHARACTER = 3;

/** The brief from the command line, a file or standard input. */
export async function briefFrom(
  terminal: Terminal,
  { words }: Protocol,
  typed: string | undefined,
  file: string | undefined,
): Promise<string> {
  if (typed !== undefined && file !== undefined)
    throw new UsageProblem("Give the brief or --file, not both.");
  if (typed && (await stat(typed).catch(() => undefined))?.isFile())
    throw new UsageProblem(`${typed} is a file. To plan what it says, use --file ${commandLine([typed])}`);

  const brief = file === undefined ? (typed ?? "") : await read(file, terminal);
  if (brief.length > MOST_REQUEST_CHARACTERS) throw new UsageProblem(TOO_LONG);
  if ((file === undefined ? printable : visible)(brief).trim() === "") throw new UsageProblem(words.empty);
  return brief;
}

async function read(file: string, { stdin }: Terminal): Promise<string> {
  const name = file === "-" ? "standard input" : file;
  const bytes = await getStreamAsBuffer(Readable.from(file === "-" ? stdin : createReadStream(file)), {
    maxBuffer: MOST_REQUEST_CHARACTERS * MOST_BYTES_PER_CHARACTER,
  }).catch((error: unknown) => {
    throw new UsageProblem(
      error instanceof MaxBufferError ? TOO_LONG : `Cannot read the brief from ${name}: ${messageOf(error)}`,
    );
  });
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new UsageProblem(`The brief in ${name} is not UTF-8 text. Save it as UTF-8.`);
  return bytes.toString();
}
