import type { CallToolResult, ServerContext } from "@modelcontextprotocol/server";
import { messageOf } from "../../engine/errors.ts";
import type { Runtime } from "../../hosts/ports.ts";
import { scrubber } from "../../text/index.ts";
import { lineFor } from "../lines.ts";

/** A model can think for minutes, and a client may give up on a call that is silent. */
const HEARTBEAT_MS = 10_000;

/** Runs one call of a tool. Its runtime reports to the client that called, and is aborted if that cancels. */
export async function call<Data extends Record<string, unknown>>(
  runtime: Runtime,
  { mcpReq: { _meta, notify, signal } }: ServerContext,
  job: (runtime: Runtime) => Promise<Data>,
  textOf: (data: Data) => string = JSON.stringify,
): Promise<CallToolResult> {
  const scrub = scrubber(runtime);
  const progressToken = _meta?.progressToken;
  let progress = 0;
  const tell = (line: string | undefined): void => {
    if (progressToken === undefined || line === undefined) return;
    const params = { progressToken, progress: ++progress, message: scrub(line.trim()) };
    // A client that has gone is no reason to fail a step.
    notify({ method: "notifications/progress", params }).catch(() => {});
  };
  const warnings = new Set<string>();
  const report: Runtime["report"] = (event) => {
    if (event.kind === "warning") warnings.add(scrub(event.message));
    tell(event.kind === "started" ? `${event.step}: started` : lineFor(event));
  };
  const heartbeat = setInterval(tell, HEARTBEAT_MS, "Still working");
  try {
    const data = await job({ ...runtime, report, signal: AbortSignal.any([runtime.signal, signal]) });
    const content = [textOf(data), ...warnings].map((text) => ({ type: "text" as const, text }));
    return { content, structuredContent: data };
  } catch (error) {
    return { content: [{ type: "text", text: scrub(messageOf(error)) }], isError: true };
  } finally {
    clearInterval(heartbeat);
  }
}
