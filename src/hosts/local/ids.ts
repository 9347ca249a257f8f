import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { type Git, ownFile } from "../../adapters/git/git.ts";
import { sessionsIn } from "./archive.ts";

/** All protocols draw on one set of ids, so that an id alone names a session. */
export async function isTaken(git: Git, id: string): Promise<boolean> {
  return (await sessionsIn(git)).some((other) => other.id === id);
}

/**
 * Offers `open` the day's free ids in turn, until it takes one. A branch reserves an id only within its
 * protocol, so a file claims it until the branch is there. One that a crash leaves behind only skips a number.
 */
export async function openWithNewId(
  git: Git,
  day: string,
  open: (id: string) => Promise<boolean>,
): Promise<string> {
  for (let nth = 1; ; nth++) {
    const id = `${day.replaceAll("-", "")}-${nth}`;
    const claim = await ownFile(git, `${id}.claim`);
    if (!(await tryToClaim(claim))) continue;
    try {
      if (!(await isTaken(git, id)) && (await open(id))) return id;
    } finally {
      await rm(claim, { force: true }).catch(() => {});
    }
  }
}

/** Where nothing can be written, the first commit will say so. */
function tryToClaim(file: string): Promise<boolean> {
  return mkdir(dirname(file), { recursive: true })
    .then(() => writeFile(file, "", { flag: "wx" }))
    .then(
      () => true,
      ({ code, path }: NodeJS.ErrnoException) => !(code === "EEXIST" && path === file),
    );
}
