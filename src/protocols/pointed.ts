import { z } from "zod";
import { printable } from "../text/index.ts";
import { type Remark, shown, withinRoom } from "./request.ts";

const DESCRIPTION_CHARACTERS = 8_000;
const LINKED_CHARACTERS = 16_000;
const MOST_NAMED = 10;
const NAME_CHARACTERS = 200;

/** Something that a request points to, and that no model was shown. `more` counts those that are not named. */
export const Unseen = z.object({
  what: z.string(),
  why: z.enum(["missing", "elsewhere", "edited", "ours", "limit", "attachment", "part", "more"]),
});
export type Unseen = z.infer<typeof Unseen>;

/** An issue or a pull request that a request points to. */
export interface Linked {
  number: number;
  kind: "issue" | "pull request";
  title: string;
  state: "open" | "closed" | "merged";
  description: Remark;
  comments: Remark[];
  /** How many of its comments are not among those. */
  leftOut: number;
}

/** All that a request points to. */
export interface Pointed {
  linked: Linked[];
  /** The addresses of the screenshots that were uploaded with it. */
  images: string[];
  unseen: Unseen[];
}

/** As it is shown: only what a reader of the page could see, and no more than there is room for. */
export function shownPointed({ linked = [], images = [], unseen = [] }: Partial<Pointed> = {}): Pointed {
  const fitted = linked.map(fit);
  const all = [
    ...fitted.flatMap(({ number, whole }): Unseen | [] => (whole ? [] : { what: `#${number}`, why: "part" })),
    ...unseen.map(({ what, why }) => ({ what: cut(printable(what), NAME_CHARACTERS), why })),
  ];
  const more: Unseen[] = all.length > MOST_NAMED ? [{ what: `${all.length - MOST_NAMED}`, why: "more" }] : [];
  return { linked: fitted, images, unseen: [...all.slice(0, MOST_NAMED), ...more] };
}

function fit(linked: Linked): Linked & { whole: boolean } {
  const full = shown(linked.description);
  const text = cut(full.text, DESCRIPTION_CHARACTERS);
  const comments = withinRoom(linked.comments, LINKED_CHARACTERS - text.length).map(shown);
  const leftOut = linked.leftOut + linked.comments.length - comments.length;
  const title = printable(linked.title).trim();
  return {
    ...linked,
    title,
    description: { ...full, text },
    comments,
    leftOut,
    whole: leftOut === 0 && text === full.text,
  };
}

/** At a space where there is one: half a credential would not be known for one, and so not redacted. */
function cut(text: string, most: number): string {
  if (text.length <= most) return text;
  const end = text.slice(0, most + 1).search(/\s\S*$/);
  return `${text.slice(0, end > 0 ? end : most).toWellFormed()}…`;
}
