import { z } from "zod";

/** A template and its data. Rendering escapes the data for the place where it lands. */
export interface Doc {
  template: string;
  data: object;
}
export type Prompt = Doc;
export type Screen = Doc;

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
