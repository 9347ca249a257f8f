// Loaded into a door's process. Whichever thread first starts a program says so, and is then busy for good.
import childProcess from "node:child_process";
import { writeSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";

childProcess.spawn = () => {
  writeSync(2, "Stalled.\n");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
};
syncBuiltinESMExports();
