import { stemmer } from "stemmer";

const UNSPACED =
  "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}";
// Where spaces do not end words, each character stands for one, and the pairs of a query do the rest.
const WORD = new RegExp(
  `[${UNSPACED}]|\\p{Lu}+(?!\\p{Ll})|\\p{Lu}?\\p{Ll}+|(?:(?![${UNSPACED}])[\\p{Lo}\\p{M}])+|\\p{N}+`,
  "gu",
);
const ACCENT = /[\u0300-\u036f]/g;
const LONGEST_WORD = 40;

/** The stems of a text in order, with identifiers taken apart: `parseHTTPHeaders` is pars, http, header. */
export function words(text: string): string[] {
  const plain = text.normalize("NFKD").replace(ACCENT, "").normalize("NFC");
  return (plain.match(WORD) ?? []).map((word) => stemmer(word.slice(0, LONGEST_WORD).toLowerCase()));
}

const FILLER = new Set(
  words(`a about also am an and any are as at be been but by can could did do does for from had has have here how
    i if in into is it its just like me my no not of on or our please should so some than thanks that the their
    them then there these they this to us was we were what when where which while who why will with would you your`),
);

/** Rarity misleads here: everyday words are rare in code, yet say nothing about the subject. */
export const isFiller = (word: string) => FILLER.has(word) || /^(\d{1,2}|[a-z])$/.test(word);
