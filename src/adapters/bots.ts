const plain = (login: string): string => login.toLowerCase().replace(/^@|\[bot\]$/g, "");

/** Whether `allowed_bots` names this bot, with or without its `[bot]`. */
export function isListed(login: string, allowedBots: readonly string[]): boolean {
  return allowedBots.map(plain).includes(plain(login));
}
