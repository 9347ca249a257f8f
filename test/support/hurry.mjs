// Loaded into a door's process. Back-off passes a hundred times faster, and the clock runs ahead by as many
// milliseconds as the file at CLOCK_AHEAD says.
import { readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers/promises";

const { setTimeout } = timers;
timers.setTimeout = (ms, ...rest) => setTimeout(ms < 60_000 ? ms / 100 : ms, ...rest);
syncBuiltinESMExports();

const RealDate = Date;
const now = () => RealDate.now() + Number(readFileSync(process.env.CLOCK_AHEAD, "utf8"));
globalThis.Date = new Proxy(RealDate, {
  construct: (_, args, target) => Reflect.construct(RealDate, args.length > 0 ? args : [now()], target),
  get: (_, key) => (key === "now" ? now : RealDate[key]),
});
