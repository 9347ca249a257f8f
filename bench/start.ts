/** Times the built CLI against a bare Node. The runs take turns, so that the machine's load falls on all alike. */
import { execFileSync } from "node:child_process";

const RUNS = 41;
const TARGET = 4;
const CLI = "dist/doors/cli/main.js";

const commands = [
  ["-e", ""],
  [CLI, "--help"],
  [CLI, "--version"],
].map((args) => ({ args, times: [] }));
for (let run = 0; run < RUNS; run++) {
  for (const { args, times } of commands) {
    const start = performance.now();
    execFileSync(process.execPath, args);
    times.push(performance.now() - start);
  }
}

const median = (times: number[]) => times.toSorted((a, b) => a - b)[(RUNS - 1) / 2];
const [bare, ...ours] = commands;
console.log(
  `Node ${process.version}, bare: ${median(bare.times).toFixed(0)} ms. Target: at most ${TARGET} times that`,
);
for (const { args, times } of ours) {
  const ratio = median(times) / median(bare.times);
  console.log(
    `${args[1].padEnd(10)} ${median(times).toFixed(0)} ms, ${ratio.toFixed(1)} times  ${ratio <= TARGET ? "met" : "MISSED"}`,
  );
  if (ratio > TARGET) process.exitCode = 1;
}
