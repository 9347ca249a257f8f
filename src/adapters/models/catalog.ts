import { splitName } from "./names.ts";

const WITHOUT_EFFORT = /^claude-(3-|haiku-4|sonnet-4(-5)?$|opus-4(-1)?$)/;
const SHORT_OUTPUT = new Set(["claude-haiku-4-5", "claude-sonnet-4-5", "claude-opus-4-5"]);

/** As in `anthropic/`, `global.anthropic.` and the ARN of an inference profile. */
const CLOUD_PREFIX = /^(arn:[\w:-]+\/)?([a-z-]+\.)?anthropic[./]/;

/** A model's id without the date or version that pins it, or the prefix that a cloud gives it. */
export function baseName(model: string): string {
  return model
    .replace(CLOUD_PREFIX, "")
    .replace(/([-@]\d{8}|-latest|@default)?(-v\d+(:\d+)?)?$/, "")
    .replace(/(?<=\d)\.(?=\d)/, "-");
}

export function isClaude(model: string): boolean {
  return baseName(model).startsWith("claude-");
}

/** By its name in the config. Of any other model we cannot know it. */
export function takesImages(name: string): boolean {
  const { provider, id } = splitName(name);
  return provider !== "openai" && isClaude(id);
}

export function takesEffort(model: string): boolean {
  return !WITHOUT_EFFORT.test(baseName(model));
}

/** Asking for more output than a model can give is an error, so ask for no more than that. */
export function outputAllowance(model: string, wanted: number): number {
  return Math.min(wanted, SHORT_OUTPUT.has(baseName(model)) ? 64_000 : 128_000);
}
