import { z } from "zod";
import type { Share } from "./budget.ts";
import { BadReply, Problem } from "./errors.ts";
import { Held } from "./held.ts";
import type { Chat, Replies, ToolCall, ToolResult, Turn, Usage } from "./model.ts";
import type { AskingPorts, Codebase } from "./ports.ts";
import { readReply } from "./read-reply.ts";
import type { Question } from "./step.ts";
import { type Prompt, prompt } from "./templates.ts";

const TOOL_TURNS = 12;
/** A cache breakpoint looks back 20 blocks, and each call adds two. */
const CALLS_PER_TURN = 8;
const OUTPUT_TOKENS = 32_000;
const MOST_OUTPUT_TOKENS = 64_000;
/** Of one call. The step's deadline bounds them all. */
const RETRIES = 4;
const LONGEST_WAIT_MS = 120_000;

/** How often one conversation may have each kind of setback before its step fails. */
const ALLOWED = { cut: 1, malformed: 1, paused: 4, unreadable: 1, checks: 2, overrun: 2 };

/** What a step's questions share. */
export interface Caller {
  step: string;
  /** Those of its session. A question outside a session needs none. */
  replies?: Replies | undefined;
  model: string;
  ports: AskingPorts;
  codebase: Codebase;
  budget: Share;
  signal: AbortSignal;
  onStart(): void;
  onSpend(model: string, usage: Usage): void;
}

/** A turn after which the conversation cannot go on, though a new one might. */
type DeadEnd = Extract<Turn, { stop: "refused" | "overflow" }>;

/** Puts one question to a model, and returns a reply that has its schema's shape and passes its checks. */
export async function ask<R>(question: Question<R>, caller: Caller): Promise<R> {
  const { fallbackModel } = caller.ports.settings;
  let model = caller.model;
  let lean = false;
  for (;;) {
    const ending = await new Conversation(question, caller, model, lean).hold();
    if ("reply" in ending) return ending.reply;
    if (ending.stop === "overflow") {
      if (lean) throw new Problem(outgrown(model, ending.output));
      lean = true;
    } else if (fallbackModel && model !== fallbackModel) {
      model = fallbackModel;
    } else {
      const category = ending.category ? ` (category: ${ending.category})` : "";
      const other = fallbackModel ? "choose another fallback_model" : "set fallback_model";
      throw new BadReply(`${model} refused to answer${category}. Reword the request, or ${other}.`);
    }
  }
}

function outgrown(model: string, output: number | undefined): string {
  return output === undefined
    ? `The step outgrew the context of ${model}. Choose a model with a larger one, or raise it on your own server.`
    : `The server of ${model} ended its reply at ${output} tokens, which is too few. Raise its context window or its limit on output, or choose another model.`;
}

class Conversation<R> {
  readonly #question: Question<R>;
  readonly #caller: Caller;
  readonly #model: string;
  /** After an overflow: no preamble, and a third of the tool turns. */
  readonly #lean: boolean;
  readonly #allowed = { ...ALLOWED };
  readonly #held: Held;
  #toolTurns: number;
  #repairs = 0;
  #retries = 0;

  constructor(question: Question<R>, caller: Caller, model: string, lean: boolean) {
    this.#question = question;
    this.#caller = caller;
    this.#model = model;
    this.#lean = lean;
    this.#held = new Held(question.passages);
    this.#toolTurns = lean ? TOOL_TURNS / 3 : TOOL_TURNS;
  }

  async hold(): Promise<{ reply: R } | DeadEnd> {
    let chat = await this.#open();
    let room = OUTPUT_TOKENS;
    for (;;) {
      const turn = await this.#send(chat, room);
      if (turn.stop !== "error") this.#retries = 0;
      switch (turn.stop) {
        case "done": {
          const judged = await this.#judge(turn.text);
          if ("reply" in judged) return judged;
          if (this.#repairs++ === this.#question.repairs) {
            throw new BadReply(`The reply was sent back, and failed again. ${judged.problems[0]}`);
          }
          this.#doing("repairing its reply");
          chat = turn.reply(this.#prompt(prompt("repair", judged)));
          break;
        }
        case "tools":
          chat = turn.answer(await this.#runTools(turn.calls));
          break;
        case "paused":
          this.#allow("paused", "kept pausing without an answer");
          chat = turn.resumed;
          break;
        case "cut":
          this.#allow("cut", `ran out of room twice, at ${room} tokens. Lower effort, or split the request`);
          room = MOST_OUTPUT_TOKENS;
          break;
        case "malformed":
          this.#allow("malformed", "twice could not keep to the reply's schema");
          break;
        case "error":
          await this.#backOff(turn);
          break;
        case "refused":
        case "overflow":
          return turn;
      }
    }
  }

  async #open(): Promise<Chat> {
    const { ports, codebase, replies } = this.#caller;
    const { persona, grounds, job, reply, aside, ids = {}, preamble = !aside } = this.#question;
    const step = aside ? `${this.#caller.step}:${aside.name}` : this.#caller.step;
    const { effort, language = null, instructions = null } = ports.settings;
    const limits = { toolTurns: TOOL_TURNS, callsPerTurn: CALLS_PER_TURN };
    const lasting = [
      ...(this.#lean || !preamble ? [] : [await codebase.preamble()]),
      ...(grounds ? [this.#prompt(grounds)] : []),
    ];
    return ports.model.open({
      step,
      model: this.#model,
      effort,
      system: this.#prompt(prompt("system", { language, instructions, ...limits })),
      shared: [...lasting, ...this.#reading()].filter(Boolean),
      lasting: { blocks: lasting.length, hour: this.#expectsGap() },
      task: this.#prompt(
        prompt("task", {
          step,
          persona: this.#prompt(persona),
          job: this.#prompt(job),
          ids: Object.keys(ids).length > 0 ? JSON.stringify(ids) : null,
        }),
      ),
      tools: codebase.tools.map(({ name, input }) => ({
        name,
        input,
        description: this.#prompt(prompt(`tools/${name}`)),
      })),
      images: this.#question.images,
      reply,
      replies,
      search: this.#question.onSearch !== undefined,
    });
  }

  #reading(): string[] {
    return [this.#question.reading ?? []].flat().map((block) => this.#prompt(block));
  }

  /** Keeping a prompt for an hour costs 0.75 of its price more, and losing it costs 1.2, so a likely gap pays. */
  #expectsGap(): boolean {
    const { grounds, away } = this.#question;
    const { effort, models, model } = this.#caller.ports.settings;
    if (!grounds || !this.#caller.replies) return false;
    // At these efforts one turn can take five minutes.
    if (effort === "high" || effort === "xhigh" || effort === "max") return true;
    return away !== undefined && (models[away] ?? model) !== this.#model;
  }

  async #send(chat: Chat, wanted: number): Promise<Turn> {
    const { budget, signal, onStart, onSpend } = this.#caller;
    signal.throwIfAborted();
    return budget.spend(chat, wanted, async (maxOutputTokens) => {
      signal.throwIfAborted();
      const turn = await chat.send({ maxOutputTokens, signal, onStart });
      onSpend(this.#model, turn.usage);
      this.#question.onSearch?.(turn.sources ?? []);
      return turn;
    });
  }

  async #judge(text: string): Promise<{ reply: R } | { problems: string[] }> {
    const parsed = readReply(this.#question.reply, text);
    if ("problems" in parsed) {
      this.#allow("unreadable", `twice gave a reply that could not be read: ${parsed.problems[0]}`);
      return parsed;
    }
    const musts = (await this.#question.must?.(parsed.reply)) ?? [];
    const problems = [...musts, ...((await this.#question.should?.(parsed.reply, this.#reading())) ?? [])];
    if (problems.length === 0 || (musts.length === 0 && this.#allowed.checks === 0)) return parsed;
    this.#allow("checks", `did not repair its reply: ${musts.slice(0, 3).join(" ")}`);
    return { problems };
  }

  /** The tools stay on offer when their turns are spent, since removing them would break the cache. */
  async #runTools(calls: ToolCall[]): Promise<ToolResult[]> {
    const spent = this.#toolTurns-- <= 0;
    if (spent) this.#allow("overrun", "kept calling tools after its turns were spent");
    else this.#doing(calls.map(describe).join(", "));
    const notice = this.#prompt(prompt("tool-limit", { spent, callsPerTurn: CALLS_PER_TURN }));
    return Promise.all(
      calls.map(async ({ id, name, input }, index) => {
        if (spent || index >= CALLS_PER_TURN) return { id, output: notice, failed: true };
        const tool = this.#caller.codebase.tools.find((candidate) => candidate.name === name);
        return {
          id,
          ...((await tool?.run(input, this.#held)) ?? {
            output: `There is no tool "${name}".`,
            failed: true,
          }),
        };
      }),
    );
  }

  async #backOff({ message, retry }: Extract<Turn, { stop: "error" }>): Promise<void> {
    const { signal, ports } = this.#caller;
    signal.throwIfAborted();
    if (!retry || this.#retries === RETRIES) throw new Problem(message);
    const waitMs = retry.afterMs ?? 1_000 * 3 ** this.#retries;
    if (waitMs > LONGEST_WAIT_MS) throw new Problem(message);
    this.#retries++;
    this.#doing(`retrying in ${Math.ceil(waitMs / 1_000)} s`);
    await ports.clock.sleep(waitMs, signal);
  }

  #allow(setback: keyof typeof ALLOWED, otherwise: string): void {
    if (this.#allowed[setback]-- === 0)
      throw new BadReply(`${this.#model} ${otherwise.replace(/\.?$/, ".")}`);
  }

  #prompt(prompt: Prompt): string {
    return this.#caller.ports.templates.prompt(prompt);
  }

  #doing(doing: string): void {
    const { ports, step } = this.#caller;
    ports.report({ kind: "working", step, doing: ports.scrub(doing) });
  }
}

const Target = z.object({ pattern: z.string().optional(), path: z.string().optional() }).catch({});

function describe(call: ToolCall): string {
  const { pattern, path } = Target.parse(call.input);
  return `${call.name} ${pattern ?? path ?? "."}`;
}
