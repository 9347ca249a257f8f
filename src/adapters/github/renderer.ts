import type { Doc, Templates, Words } from "../../engine/templates.ts";
import type { Repository } from "./repository.ts";

/** Where and how one publication is written. */
export interface Renderer {
  sha: string;
  filesUrl: string;
  render(doc: Doc): string;
}

export interface RendererOptions {
  folder: string;
  label: string;
  templates: Templates;
}

/** Links are pinned to a commit, so they outlive the branch. */
export async function rendererAt(
  repository: Repository,
  sha: string,
  { folder, label, templates }: RendererOptions,
  words?: Words,
): Promise<Renderer> {
  const filesUrl = `${(await repository.about()).htmlUrl}/blob/${sha}/${folder}`;
  const render = (doc: Doc): string => templates.document(doc, words, { filesUrl, label });
  return { sha, filesUrl, render };
}
