import type { Span } from "./edits.ts";

/** The first or last line of any armoured block, and the lines around the private part of a PuTTY key. */
export const KEY_EDGE = /-{4,5} ?(?:BEGIN|END) [A-Z\d ]{1,40}-{4,5}|Private-(?:Lines: \d{1,4}|MAC:)/g;

/** JSON may escape `/` and `+`, and the letter of a `\n` is no part of what follows. */
const BASE64 = /(?<!\\(?=[nrt]))[A-Za-z\d](?:[A-Za-z\d+/]|\\\/|\\u002[bB]){15,4096}={0,2}/;
const PIECE = new RegExp(`(${KEY_EDGE.source})|${BASE64.source}`, "g");

/** How a private key's body starts, and no certificate's or public key's does. */
const OPENINGS = [
  // PKCS #1, #8 and #12; then #8 for curves, SEC 1, and encrypted #8.
  "MII...IBA(?:A[JK]|DA|DC|zC)",
  "MI[GH].AgEAMB|M[CE].CAQAw",
  "MH.CAQEEI|MI[GH].AgEBB",
  "MII...B.BgkqhkiG9w0BBQ0",
  // Then OpenSSH, and a whole PEM file encoded once more, as in a kubeconfig.
  ...["openssh-key-v1", ...["", "RSA ", "EC ", "OPENSSH "].map((kind) => `-----BEGIN ${kind}PRIVATE`)].map(
    (start) => btoa(start).slice(0, Math.floor((start.length * 4) / 3)),
  ),
].join("|");
const OPENING = new RegExp(`^(?:${OPENINGS})`);
const MAY_HOLD_KEY = new RegExp(`PRIVATE KEY|Private-(?:Lines|MAC)|${OPENINGS}`);

const HEADER = /(?:Proc-Type|DEK-Info|Version|Comment|Charset): [^\n\\]*/g;
const ENDS_ITS_LINE = /^(?:[ \t]*(?:$|[\r\n"'`\\…]|\.\.\.|-----)| [A-Za-z\d+/]{16})/;
const LONGEST_GAP = 400;
const LONG_RUN = 40;

/** A private member of a JSON Web Key. A value without quotes must be too long for a name in code. */
export const JWK_MEMBER =
  /(\b(?:d[pq]?|p|qi?|k)\\*["']?\s*:\s*(?:\\*["'`]|(?=[\w-]{43})))([\w-]{22}[\w=-]*)/g;

/** Base64 or percent-encoded text that is long enough to hold a key, on one line or wrapped. */
export const ENCODED = /(?<![\w+/%-])(?=[\w+/%-]{60})(?:[\w+/-]{60,80}\r?\n[ \t]*)*[\w+/%-]*={0,2}/g;

/** Runs of base64, each close behind the last. */
interface Chain extends Span {
  isKey: boolean;
  hasBody: boolean;
}

/**
 * Where private keys are: base64 that follows a key's first line, leads up to its last, or starts as a key does.
 * Quotes, comment marks or line numbers may stand between its lines. Code that only names a first line is no key.
 */
export function privateKeysIn(text: string): Span[] {
  if (!MAY_HOLD_KEY.test(text)) return [];
  const keys = new Set<Chain>();
  let chain: Chain | undefined;
  for (const { 0: piece, 1: edge, index: start } of text.matchAll(PIECE)) {
    const end = start + piece.length;
    const gap = chain && start - chain.end <= LONGEST_GAP ? wordsOf(text.slice(chain.end, start)) : undefined;
    if (edge) {
      const isKey = /private/i.test(edge);
      const opens = /BEGIN|Lines/.test(edge);
      // Before the last line come a short line of the body, and PGP's checksum.
      if (isKey && !opens && chain?.hasBody && gap && gap.length <= 4)
        keys.add(Object.assign(chain, { end }));
      chain = isKey && opens ? { start, end, isKey, hasBody: false } : undefined;
      continue;
    }
    const follows = gap?.length === 0 && ENDS_ITS_LINE.test(text.slice(end, end + 20));
    const opensKey = piece.length >= LONG_RUN && OPENING.test(piece);
    if (!follows && !opensKey && !looksEncoded(piece)) continue;
    if (chain && gap && gap.length <= 2 && (chain.isKey || !opensKey))
      Object.assign(chain, { end, hasBody: true });
    else chain = { start, end, isKey: opensKey, hasBody: true };
    if (chain.isKey) keys.add(chain);
  }
  return [...keys];
}

/** The lines between two pieces that hold more than marks, numbers and a key's headers. */
function wordsOf(gap: string): string[] {
  const lines = gap.replace(HEADER, "").split("\n");
  return lines.filter((line) => /[A-Za-z]/.test(line.replace(/\\[nrt]/g, "")));
}

/** Unlike a digest in hexadecimal, a path or a long name. */
function looksEncoded(run: string): boolean {
  if (run.length < LONG_RUN || /^[\da-f]+$/i.test(run)) return false;
  return run.replace(/[a-z]{3,}/g, "").length > run.length * 0.45;
}
