import { Problem } from "../../engine/errors.ts";
import { getPull } from "./pull.ts";
import type { Repository } from "./repository.ts";

const TRIES = 3;

export interface Changes {
  commit: string;
  /** The branch that it is for, and the commit of that branch which the patches start from. */
  target: string;
  from: string;
  /** As many as GitHub lists. */
  files: { path: string; previousPath: string; status: string; changes: number; patch: string | undefined }[];
  fileCount: number;
}

/** What a pull request changes. The listing cannot be pinned to a commit, so the head is checked on both sides of it. */
export async function changesOf(repository: Repository, number: number): Promise<Changes> {
  const { octokit, repo } = repository.github;
  const request = { ...repo, pull_number: number };
  for (let tried = 1; tried <= TRIES; tried++) {
    const { head, base, changed_files: fileCount } = (await octokit.rest.pulls.get(request)).data;
    const listed = await octokit.paginate(octokit.rest.pulls.listFiles, { ...request, per_page: 100 });
    const files = listed.map(({ filename, previous_filename = filename, status, changes, patch }) => ({
      path: filename,
      previousPath: previous_filename,
      status,
      changes,
      patch,
    }));
    if ((await getPull(repository, number)).head !== head.sha) continue;
    const data = await repository.compare(base.sha, head.sha);
    return { commit: head.sha, target: base.ref, from: data.merge_base_commit.sha, files, fileCount };
  }
  throw new Problem(
    "The pull request kept changing while it was being read. Wait until the pushes are done.",
  );
}
