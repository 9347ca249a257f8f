export { outline } from "./outline.ts";
export { type RankedFiles, rankFiles } from "./rank.ts";
