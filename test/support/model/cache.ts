import { createHash } from "node:crypto";
import { type Block, type Body, isForAnHour, isMarked, unmarked } from "./body.ts";
import { limitsOf, tokensIn } from "./models.ts";

const LOOKBACK = 20;

/** The prompt up to the end of one block. */
interface Position {
  key: string;
  tokens: number;
  breakpoint: boolean;
  hour: boolean;
}

export interface Bill {
  usage: { input: number; cacheWrite: number; cacheRead: number };
  /** The part of `cacheWrite` that is kept for an hour. */
  hourWrite: number;
  /** Call when the response begins: until then, what this request writes is a miss for all others. */
  publish(): void;
}

export function promptCache(lifetimeMs: number): (body: Body, startedAt: number) => Bill {
  const entries = new Map<string, { until: number; hour: boolean }>();

  return (body, startedAt) => {
    const positions = positionsOf(body);
    const { cacheMinimum } = limitsOf(body.model);
    const breakpoints = positions.filter(({ breakpoint, tokens }) => breakpoint && tokens >= cacheMinimum);
    const hit = positions.findLast(
      ({ key }, index) =>
        (entries.get(key)?.until ?? 0) > startedAt &&
        positions.slice(index, index + LOOKBACK).some(({ breakpoint }) => breakpoint),
    );
    const cacheRead = hit?.tokens ?? 0;
    const cached = breakpoints.at(-1)?.tokens ?? 0;
    return {
      usage: { input: (positions.at(-1)?.tokens ?? 0) - cached, cacheWrite: cached - cacheRead, cacheRead },
      hourWrite: Math.max(0, (breakpoints.findLast(({ hour }) => hour)?.tokens ?? 0) - cacheRead),
      publish() {
        for (const { key, tokens, hour: asked } of hit ? [hit, ...breakpoints] : breakpoints) {
          // A read renews an entry for as long as was paid for when it was written.
          const known = entries.get(key);
          const hour = tokens > cacheRead ? asked : Boolean(known?.hour && known.until > startedAt);
          const until = startedAt + lifetimeMs * (hour ? 12 : 1);
          entries.set(key, { until: Math.max(known?.until ?? 0, until), hour });
        }
      },
    };
  };
}

export function positionsOf(body: Body): Position[] {
  const hash = createHash("sha256").update(body.model);
  const positions: Position[] = [];
  let tokens = 0;
  const add = (part: object, billed: string) => {
    tokens += tokensIn(billed);
    positions.push({
      key: hash.update(unmarked(part)).copy().digest("hex"),
      tokens,
      breakpoint: isMarked(part),
      hour: isForAnHour(part),
    });
  };

  const { format, effort } = body.output_config;
  for (const tool of body.tools) add(tool, unmarked(tool));
  if (format) add(format, JSON.stringify(format.schema));
  for (const block of body.system) add(block, block.text);
  // Changing one of these loses the cached messages, but not the tools or the system prompt.
  hash.update(JSON.stringify([effort, body.thinking, body.tool_choice]));
  for (const { role, content } of body.messages) {
    hash.update(role);
    for (const block of content) add(block, textOf(block));
  }

  const last = positions.at(-1);
  if (last && isMarked(body)) last.breakpoint = true;
  return positions;
}

function textOf(block: Block): string {
  if (block.type === "text") return block.text;
  // About 1,600 tokens, as for a screenshot.
  if (block.type === "image") return " ".repeat(6_400);
  if (block.type === "thinking") return block.thinking;
  if (block.type === "tool_result") return block.content;
  return JSON.stringify("input" in block ? block.input : block.content);
}
