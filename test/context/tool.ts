import { toolsFor } from "../../src/context/tools.ts";
import type { Repo } from "../../src/engine/repo.ts";

export const useTool = (repo: Repo, name: string, input: unknown) =>
  toolsFor(repo)
    .find((tool) => tool.name === name)
    .run(input);
