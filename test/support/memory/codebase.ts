import { preamble } from "../../../src/context/preamble.ts";
import { rankFiles } from "../../../src/context/ranking/index.ts";
import { toolsFor } from "../../../src/context/tools.ts";
import type { Codebase } from "../../../src/engine/ports.ts";
import type { Repo } from "../../../src/engine/repo.ts";
import { templates } from "../../../src/hosts/templates.ts";

export const BASE = "ba5e".repeat(10);

export const FILES = {
  "README.md": "# Links\n\nA link shortener.\n",
  "src/store.js": "export const links = new Map();\nexport const limit = 10;\n",
};

export function memoryRepo(files: Record<string, string> = FILES): Repo {
  const texts = new Map(Object.entries(files).sort(([a], [b]) => (a < b ? -1 : 1)));
  return {
    commit: BASE,
    entries: async () => [...texts].map(([path, text]) => ({ path, kind: "file", bytes: text.length })),
    hides: async () => false,
    read: async (path) => texts.get(path),
    async *scan(paths) {
      for (const path of paths) if (texts.has(path)) yield { path, text: texts.get(path) };
    },
    async search({ pattern, regex, under, limit }) {
      const found = (text: string) =>
        regex ? new RegExp(pattern, "i").test(text) : text.toLowerCase().includes(pattern.toLowerCase());
      const matches = [...texts]
        .filter(([path]) => path.startsWith(under))
        .flatMap(([path, all]) => all.split("\n").map((text, at) => ({ path, line: at + 1, text })))
        .filter(({ text }) => found(text));
      return { matches: matches.slice(0, limit), more: matches.length > limit };
    },
  };
}

/** The real tools and the real preamble, over these files. */
export function memoryCodebase(files: Record<string, string>, request: string): Codebase {
  const repo = memoryRepo(files);
  let text: Promise<string> | undefined;
  const write = async () => templates.prompt(await preamble(repo, await rankFiles(repo, request)));
  return { repo, tools: toolsFor(repo), preamble: () => (text ??= write()) };
}
