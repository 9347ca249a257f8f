import { BadReply, Problem } from "../../engine/errors.ts";
import type { Image } from "../../engine/model.ts";
import type { StepInput } from "../../engine/step.ts";
import type { Unseen } from "../pointed.ts";
import type { State } from "./state.ts";

/** Asks with the request's screenshots. Anyone can upload one that the provider refuses, which must not stop a plan. */
export async function withScreenshots<R>(
  input: StepInput,
  { request }: State,
  ask: (images: Image[]) => Promise<R>,
): Promise<{ reply: R; seen: string[] }> {
  const images = request.images?.length ? await input.images(request.images) : [];
  try {
    return { reply: await ask(images), seen: images.map(({ url }) => url) };
  } catch (error) {
    const mayBeTheirs =
      error instanceof BadReply ||
      (error instanceof Problem && /refused the request|outgrew/.test(error.message));
    if (images.length === 0 || !mayBeTheirs) throw error;
    return { reply: await ask([]), seen: [] };
  }
}

export function unseenImages({ request: { images = [] } }: State, seen: readonly string[]): Unseen[] {
  return images.filter((url) => !seen.includes(url)).map((what) => ({ what, why: "attachment" }));
}

/** All that the request points to, and that the plan was made without. */
export function unseenBy(state: State): Unseen[] {
  return [...unseenImages(state, state.imagesSeen ?? []), ...(state.request.unseen ?? [])];
}
