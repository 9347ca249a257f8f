import { getTransformStream } from "@probot/pino";
import { type Logger, pino } from "pino";
import { messageOf, Problem } from "../../engine/errors.ts";
import { scrubber } from "../../text/index.ts";
import type { Settings } from "./settings.ts";

type Write = (line: string) => void;

/** Takes lines of JSON from any thread's log, and writes them out as Probot would. */
export async function openOutput(settings: Settings): Promise<Write> {
  const format = await getTransformStream({
    logFormat: settings.LOG_FORMAT ?? (settings.NODE_ENV === "production" ? "json" : "pretty"),
    logLevelInString: settings.LOG_LEVEL_IN_STRING,
    sentryDsn: settings.SENTRY_DSN,
  });
  format.pipe(process.stdout);
  return (line) => void format.write(line);
}

/** Every line is scrubbed on its way out. */
export function logTo(write: Write, settings: Settings, secrets: string[]): Logger {
  const scrub = scrubber({ secrets, roots: [] });
  return pino(
    {
      name: "plan-council",
      level: settings.LOG_LEVEL,
      messageKey: settings.LOG_MESSAGE_KEY,
      // Probot would add a request's headers, and to an error the whole delivery.
      redact: { paths: ["req", "res", "event"], remove: true },
      serializers: { err: errorJson },
      hooks: {
        // Probot's line for each request, health checks included, is only for debugging.
        logMethod(args, write, level) {
          const isRequest = typeof args[0] === "object" && args[0] !== null && "responseTime" in args[0];
          (isRequest && level > 20 ? this.debug : write).apply(this, args);
        },
        streamWrite: (line) =>
          `${JSON.stringify(JSON.parse(line), (_, value) => (typeof value === "string" ? scrub(value) : value))}\n`,
      },
    },
    { write },
  );
}

/** Only a fault of our own needs its stack. */
function errorJson(error: unknown): { message: string; stack?: string | undefined } {
  const message = messageOf(error);
  if (message.includes("signature does not match")) {
    return {
      message: "A delivery was refused. If it was GitHub's, set WEBHOOK_SECRET to the App's webhook secret.",
    };
  }
  const explained = error instanceof Problem || error instanceof AggregateError;
  return { message, ...(error instanceof Error && !explained && { stack: error.stack }) };
}
