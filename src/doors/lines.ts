import type { Progress } from "../engine/ports.ts";
import { terminal } from "../text/index.ts";

/** Progress as one line that is safe in any log. Undefined for what is too small to keep. */
export function lineFor(progress: Progress): string | undefined {
  switch (progress.kind) {
    case "started":
      return undefined;
    case "working":
      return oneLine(`        ${progress.step}: ${progress.doing}`);
    case "committed":
      return oneLine(`${progress.sha.slice(0, 7)} ${progress.subject}`);
    case "failed":
      return oneLine(`failed  ${progress.step}: ${progress.reason}`);
    case "warning":
      return oneLine(progress.message);
  }
}

export function oneLine(text: string): string {
  return terminal(text.replace(/\s*[\r\n]\s*/g, " "));
}
