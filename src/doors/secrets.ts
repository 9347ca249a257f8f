import { isStandInPassword } from "../text/index.ts";
import type { Environment } from "./variables.ts";

const NAMES_A_SECRET =
  /(?:TOKEN|TOKEN_BEDROCK|SECRET|PASS(?:WORD|WD|PHRASE)|(?:^|_)(?:PASS|PAT)|_PWD|(?:API|ACCESS|PRIVATE|SECRET)[_-]?KEY)$/i;
/** These are as often settings, so the value has to look generated too. */
const MAY_NAME_A_SECRET = /(?:^|[_-])(?:TOKEN|SECRET|PASSWORD|KEY|CREDENTIAL|AUTH|HEADER)S?(?:$|[_-])/i;
const NAMES_SOMETHING_PUBLIC = /PUBLI[CS]|CACHE|[_-](?:ID|FILE|PATH|DIR|URL|NAME|SOCK|ARN)$/i;

const GENERATED = /^(?![/~.])(?=.*\d)(?=.*[a-z])(?=.*[a-z\d]{16})[\w+/=.~-]+$/i;
const PASSWORD_IN_URL = /^[a-z][\w+]*:\/\/[^\s/:]*:([^\s/]+)@/i;

/** A word, a number, a path, or what servers that take no key tell people to set. */
const ORDINARY =
  /^(?:[A-Z]?[a-z]{1,15}|\d{1,11}|(?:~|\.{0,2})\/[a-z\d_./-]*|(?:sk-)?not?[_-](?:key[_-])?(?:needed|required|used))$/;

/** Values that must never be sent, committed or posted. */
export function secretsIn(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, value = ""]) =>
    candidatesIn(name, value.trim()).filter(isDistinct),
  );
}

function candidatesIn(name: string, value: string): string[] {
  if (NAMES_A_SECRET.test(name)) return [value];
  const password = PASSWORD_IN_URL.exec(value)?.[1];
  if (password) return [password];
  if (!MAY_NAME_A_SECRET.test(name) || NAMES_SOMETHING_PUBLIC.test(name)) return [];
  return value.split(/[\s,"]+/).filter((word) => GENERATED.test(word));
}

/** Redacting what is not would only garble ordinary text. */
function isDistinct(value: string): boolean {
  const shortest = /\d/.test(value) ? 8 : 12;
  return value.length >= shortest && !ORDINARY.test(value) && !isStandInPassword(value.toLowerCase());
}
