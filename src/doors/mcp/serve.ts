import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { prompt } from "../../engine/templates.ts";
import { templates } from "../../hosts/templates.ts";
import { PACKAGE } from "../../setup/package.ts";
import { type Environment, runtimeFrom } from "../environment.ts";
import { Plans } from "./plans.ts";
import { addTools } from "./tools.ts";

const NO_KEY = "Set ANTHROPIC_API_KEY in this MCP server's environment. Reading a plan needs no key.";

interface Process {
  env: Environment;
  stdin: Readable;
  stdout: Writable;
  shutdown(): AbortSignal;
}

/** Serves a clone until the client leaves. Plans that are running then pause, as they do on Ctrl-C. */
export async function serveMcp({ env, stdin, stdout, shutdown }: Process, repo: string): Promise<void> {
  const left = new AbortController();
  const signal = AbortSignal.any([shutdown(), left.signal]);
  const runtime = { ...runtimeFrom(env, NO_KEY, { signal, report: () => {} }), consulted: [] };
  const plans = new Plans(repo, runtime);
  const connection = serveStdio(
    () => {
      const about = { name: "plan-council", version: PACKAGE.version };
      const server = new McpServer(about, { instructions: templates.prompt(prompt("mcp/instructions")) });
      addTools(server, { repo, runtime, plans });
      return server;
    },
    { transport: new StdioServerTransport(stdin, stdout) },
  );
  await Promise.race([once(signal, "abort"), finished(stdin).catch(() => {})]);
  left.abort();
  await Promise.all([plans.settled(), connection.close()]);
}
