import { z } from "zod";
import type { Git } from "../../src/adapters/git/git.ts";
import { openMirror } from "../../src/adapters/git/mirror.ts";
import type { Environment } from "../../src/doors/environment.ts";
import { repositoryAt } from "../../src/doors/github.ts";

const ISSUE = /\/([\w.-]+)\/([\w.-]+)\/issues\/(\d+)\/?$/;

const Case = z.object({
  id: z.string().regex(/^[\w-]+$/),
  url: z.string().regex(ISSUE, "must be an issue's address"),
  base: z.string().regex(/^[0-9a-f]{40}$/, "must be a whole commit id"),
});
export type Case = z.infer<typeof Case>;

export function casesIn(text: string): Case[] {
  return text.split("\n").flatMap((line, at) => {
    try {
      return line.trim() === "" ? [] : Case.parse(JSON.parse(line.trim()));
    } catch (error) {
      const why = error instanceof z.ZodError ? z.prettifyError(error) : "It is not JSON.";
      throw new Error(`Line ${at + 1} of the cases cannot be used. ${why}`);
    }
  });
}

/** The base commit alone, and the issue without its comments, so that neither gives the real fix away. */
export async function fetchCase(
  { url, base }: Case,
  dir: string,
  env: Environment,
): Promise<{ git: Git; request: string }> {
  const [, owner = "", repo = "", number] = ISSUE.exec(url) ?? [];
  const repository = repositoryAt(env, { owner, repo });
  const { data } = await repository.github.octokit.rest.issues.get({
    owner,
    repo,
    issue_number: Number(number),
  });
  const token = async (): Promise<string> => env.GITHUB_TOKEN ?? "";
  const { git, fetch } = await openMirror({ dir, url: (await repository.about()).cloneUrl, token });
  await fetch(base);
  await git.run(["update-ref", "HEAD", base]);
  return { git, request: `# ${data.title}\n\n${data.body ?? ""}` };
}
