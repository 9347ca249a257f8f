import { createHash } from "node:crypto";

/** Lines that look like the body of a private key, and differ with the seed. */
export const keyBody = (seed: string, lines = 12): string[] =>
  Array.from(
    { length: lines },
    (_, n) => `M${createHash("sha384").update(`${seed}${n}`).digest("base64").slice(1)}`,
  );

const edge = (word: string) => `-----${word} PRIVATE KEY-----`;
export const pem = (body: string[]): string => [edge("BEGIN"), ...body, edge("END"), ""].join("\n");

export const githubToken = (seed: string): string =>
  `ghp_${createHash("sha256").update(seed).digest("hex").slice(0, 36)}`;
