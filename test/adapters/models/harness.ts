import { expect, onTestFinished } from "vitest";
import { z } from "zod";
import { anthropicModel } from "../../../src/adapters/models/anthropic.ts";
import { type Environment, modelFrom } from "../../../src/doors/environment.ts";
import type { Chat, ChatSetup, SendOptions, Turn } from "../../../src/engine/model.ts";
import { type Answer, type Respond, startModel } from "../../support/model/index.ts";
import { startWay, type Way } from "../../support/model/providers.ts";
import { rawServer } from "../../support/model/raw.ts";

export const SETUP: ChatSetup = {
  step: "draft-backend",
  model: "claude-sonnet-5-6",
  effort: "medium",
  system: "You sit on a planning panel.",
  shared: ["The repository map. ".repeat(400), "The strategy. ".repeat(400)],
  task: '<task step="draft-backend">Draft the backend plan.</task>',
  tools: [{ name: "read", description: "Reads a file.", input: z.object({ path: z.string() }) }],
  reply: z.object({ summary: z.string() }),
};

export const DONE: Answer = { reply: { summary: "Add a queue." } };
export const READ = { name: "read", input: { path: "README.md" } };

export async function standIn(respond: Respond, options?: { cacheLifetimeMs: number }) {
  const server = await startModel(respond, options);
  onTestFinished(() => server.close());
  const model = anthropicModel({ apiKey: server.apiKey, baseURL: server.url });
  return { server, open: (changes: Partial<ChatSetup> = {}) => model.open({ ...SETUP, ...changes }) };
}

export function send(chat: Chat, options: Partial<SendOptions> = {}): Promise<Turn> {
  return chat.send({ maxOutputTokens: 8000, signal: new AbortController().signal, onStart() {}, ...options });
}

export async function sendFor<Stop extends Turn["stop"]>(
  stop: Stop,
  chat: Chat,
  options?: Partial<SendOptions>,
) {
  const turn = await send(chat, options);
  expect(turn.stop, turn.stop === "error" ? turn.message : undefined).toBe(stop);
  return turn as Extract<Turn, { stop: Stop }>;
}

export function answerAll(turn: Extract<Turn, { stop: "tools" }>, output = "# Readme", failed = false): Chat {
  return turn.answer(turn.calls.map(({ id }) => ({ id, output, failed })));
}

/** A provider's adapter, reached as a door reaches it. */
export async function by(way: Way, respond: Respond, options?: object) {
  const started = await startWay(way, respond, options);
  const through = (env: Environment) => {
    const models = modelFrom(env, "");
    return (changes: Partial<ChatSetup> = {}) => models.open({ ...SETUP, model: started.model, ...changes });
  };
  return { ...started, through, open: through(started.env) };
}

/** A conversation with a server whose every answer the test writes. */
export async function raw(model: string, answer: Parameters<typeof rawServer>[0], more: Environment = {}) {
  const { env, seen } = await rawServer(answer);
  const models = modelFrom({ ...env, ...more }, "");
  return { seen, open: (changes: Partial<ChatSetup> = {}) => models.open({ ...SETUP, model, ...changes }) };
}
