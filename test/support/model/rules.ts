import { type Body, isForAnHour, isMarked, type Message, Refusal } from "./body.ts";
import { positionsOf } from "./cache.ts";
import { limitsOf } from "./models.ts";
import { checkSchema } from "./schema-rules.ts";
import { signatureOf } from "./signature.ts";

/** Throws the refusal that the real API would give a well-formed request, if any. */
export function checkRequest(body: Body): void {
  checkLimits(body);
  checkBreakpoints(body);
  if (body.output_config.format) checkSchema(body.output_config.format.schema);
  if (body.system.some(({ text }) => text.trim() === "")) throw new Refusal(`system: ${BLANK}`);
  body.messages.forEach((message, index) => {
    const fault =
      contentFault(message) ?? toolFault(body, message, index) ?? thinkingFault(body, message, index);
    if (fault) throw new Refusal(`messages.${index}: ${fault}`);
  });
  checkPrefill(body);
}

const BLANK = "text content blocks must contain non-whitespace text";

function checkLimits(body: Body): void {
  const { context, output, effort } = limitsOf(body.model);
  if (body.max_tokens > output) {
    throw new Refusal(`max_tokens: ${body.max_tokens} > ${output}, the most that ${body.model} allows`);
  }
  if (body.output_config.effort && !effort)
    throw new Refusal("This model does not support the effort parameter.");
  const tokens = positionsOf(body).at(-1)?.tokens ?? 0;
  if (tokens > context) throw new Refusal(`prompt is too long: ${tokens} tokens > ${context} maximum`);
}

function checkBreakpoints(body: Body): void {
  const parts = [body, ...body.tools, ...body.system, ...body.messages.flatMap(({ content }) => content)];
  const found = parts.filter(isMarked).length;
  if (found > 4)
    throw new Refusal(`A maximum of 4 blocks with cache_control may be provided. Found ${found}.`);
  const hours = parts.filter(isMarked).map(isForAnHour);
  if (hours.some((hour, at) => hour && hours[at - 1] === false))
    throw new Refusal("a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block.");
}

function contentFault({ content }: Message): string | undefined {
  if (content.some((block) => block.type === "text" && block.text.trim() === "")) return BLANK;
  if (content.some((block) => block.type === "tool_result" && block.is_error && block.content === "")) {
    return "content cannot be empty if is_error is true";
  }
  return content.at(-1)?.type === "thinking" ? "the final block cannot be thinking" : undefined;
}

function toolFault({ messages }: Body, message: Message, index: number): string | undefined {
  const used = (m?: Message) => m?.content.flatMap((b) => (b.type === "tool_use" ? [b.id] : [])) ?? [];
  const answered = (m?: Message) =>
    m?.content.flatMap((b) => (b.type === "tool_result" ? [b.tool_use_id] : [])) ?? [];
  const open = used(message).filter((id) => !answered(messages[index + 1]).includes(id));
  if (open.length > 0) return `tool_use ids were found without tool_result blocks immediately after: ${open}`;
  const stray = answered(message).filter((id) => !used(messages[index - 1]).includes(id));
  return stray.length > 0
    ? `tool_result blocks have no tool_use in the previous message: ${stray}`
    : undefined;
}

function thinkingFault(body: Body, { content }: Message, index: number): string | undefined {
  const foreign = content.some(
    (block) =>
      block.type === "thinking" &&
      [false, true].every((paused) => block.signature !== signatureOf(body, index, block.thinking, paused)),
  );
  return foreign ? "this thinking block is bound to a different conversation" : undefined;
}

/** A conversation may end on the assistant only to resume a turn that the server paused. */
function checkPrefill(body: Body): void {
  const index = body.messages.length - 1;
  const last = body.messages[index];
  if (last?.role !== "assistant") return;
  const paused = last.content.some(
    (block) =>
      block.type === "thinking" && block.signature === signatureOf(body, index, block.thinking, true),
  );
  if (!paused) throw new Refusal("This model does not support assistant message prefill.");
}
