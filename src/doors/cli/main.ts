#!/usr/bin/env node
import { createWriteStream, fstatSync } from "node:fs";
import { shutdownSignal } from "../shutdown.ts";
import { EXIT } from "./exit.ts";
import { cli } from "./program.ts";

// Node's own stream for a file takes a write that was cut short for a whole one.
const stdout = fstatSync(1).isFile() ? createWriteStream("", { fd: 1, autoClose: false }) : process.stdout;

let lost: string | undefined;
stdout.on("error", ({ code, message }: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave early, having all that it wanted.
  if (code !== "EPIPE") lost = message;
});
// Neither stream's trouble is a reason to drop a session.
process.stderr.on("error", () => {});
process.once("beforeExit", () => {
  if (lost === undefined) return;
  process.stderr.write(
    `plan-council: Could not write to standard output (${lost}). Make room, or send it elsewhere.\n`,
  );
  process.exitCode = EXIT.interrupted;
});

process.exitCode = await cli(process.argv.slice(2), {
  env: process.env,
  stdin: process.stdin,
  stdout,
  stderr: process.stderr,
  shutdown: shutdownSignal,
});
