// Loaded before each file of the unit tier, whose tests may start no process and open no socket.
import childProcess from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
import { Server, Socket } from "node:net";

function forbid(owner: object, ...names: string[]) {
  for (const name of names) {
    owner[name] = () => {
      throw new Error(`A unit test called ${name}. Use test/support/memory, or move it to another tier.`);
    };
  }
}

forbid(childProcess, "spawn", "spawnSync", "exec", "execSync", "execFile", "execFileSync", "fork");
forbid(Socket.prototype, "connect");
forbid(Server.prototype, "listen");
forbid(globalThis, "fetch");
syncBuiltinESMExports();
