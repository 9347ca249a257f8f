import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

export function openStore(file) {
  const links = new Map(existsSync(file) ? Object.entries(JSON.parse(readFileSync(file, "utf8"))) : []);

  return {
    add(url, expiresAt) {
      let code;
      do code = randomBytes(3).toString("base64url");
      while (links.has(code));
      links.set(code, expiresAt === undefined ? url : { url, expiresAt });
      writeFileSync(file, JSON.stringify(Object.fromEntries(links)));
      return code;
    },

    find(code) {
      const link = links.get(code);
      return typeof link === "string" ? { url: link } : link;
    },
  };
}
