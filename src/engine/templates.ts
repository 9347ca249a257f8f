import { z } from "zod";
import type { Documents, Prompts, Screens } from "../../templates/data.js";

/** A template and its data. Rendering escapes the data for the place where it lands. */
interface Filled<Place> {
  place: Place;
  template: string;
  data: object;
}
export type Doc = Filled<"document">;
export type Prompt = Filled<"prompt">;
export type Screen = Filled<"screen">;

/** A value's fields, as a template sees them. */
type Fields<D> = D extends readonly (infer Item)[]
  ? { size: number; first: Item; last: Item }
  : D extends string
    ? { size: number }
    : D;
type Keys<D> = D extends unknown ? keyof D : never;
type At<D, K> = D extends unknown ? D[K & keyof D] : never;

/** The paths that a template reads, and that no variant of `D` has. */
type Lacking<D, Reads, Path extends string = ""> = [D] extends [null | undefined]
  ? never
  : {
      [K in keyof Reads & string]: K extends Keys<Fields<D>>
        ? Lacking<At<Fields<D>, K>, Reads[K], `${Path}${K}.`>
        : `${Path}${K}`;
    }[keyof Reads & string];
type Enough<D, Reads> = [Lacking<D, Reads>] extends [never] ? unknown : { lacks: Lacking<D, Reads> };

/** Only a template that exists can be named, and only with data that has every field that it reads. */
function filler<Map, Place>(place: Place) {
  return <Name extends keyof Map & string, D extends object = object>(
    template: Name,
    ...[data]: unknown extends Map[Name] ? [] : [D & Enough<D, Map[Name]>]
  ): Filled<Place> => ({ place, template, data: data ?? {} });
}
export const doc = filler<Documents, "document">("document");
export const prompt = filler<Prompts, "prompt">("prompt");
export const screen = filler<Screens, "screen">("screen");

/** The headings and labels of our documents in a session's language, by their English. */
export const Words = z.record(z.string(), z.string());
export type Words = z.infer<typeof Words>;

export interface Templates {
  /** Markdown for people, in which the data can only be text. `extras` is what only GitHub's host knows. */
  document(doc: Doc, words?: Words, extras?: { label: string; filesUrl?: string }): string;
  /** What `words` may translate. */
  phrases: readonly string[];
  prompt(prompt: Prompt): string;
}
