import { mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { type Mirror, type MirrorOptions, openMirror } from "../../adapters/git/mirror.ts";
import { messageOf, UsageProblem } from "../../engine/errors.ts";
import { isOtherProcess } from "../../hosts/local/runner.ts";

interface Entry {
  dir: string;
  mirror: Promise<Mirror>;
  users: number;
  bytes: number;
}

export type Source = Pick<MirrorOptions, "url" | "token"> & { installation: number };

/** Each process has its own folder, so none can delete what another is reading. */
export async function makeCacheDir(parent: string): Promise<string> {
  const prefix = `plan-council-${hostname()}-`;
  try {
    await mkdir(parent, { recursive: true });
    for (const name of (await readdir(parent)).filter((name) => name.startsWith(prefix))) {
      const pid = /^(\d+)-\w{6}$/.exec(name.slice(prefix.length))?.[1];
      // A container's last process had our id. Another user's leftovers are not ours to remove.
      if (pid && !isOtherProcess(Number(pid))) await remove(join(parent, name)).catch(() => {});
    }
    return await mkdtemp(resolve(parent, `${prefix}${process.pid}-`));
  } catch (error) {
    throw new UsageProblem(
      `Set PLAN_COUNCIL_CACHE_DIR to a folder that this user may write: ${messageOf(error)}`,
    );
  }
}

/** This process's fetched repositories. Past the size limit, those used longest ago go first. */
export class Mirrors {
  readonly dir: string;
  readonly #limitBytes: number;
  /** Least recently used first. */
  readonly #entries = new Map<string, Entry>();
  #made = 0;

  constructor(dir: string, limitBytes: number) {
    this.dir = dir;
    this.#limitBytes = limitBytes;
  }

  get bytes(): number {
    return [...this.#entries.values()].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** What `job` opens stays on disk until it ends. */
  async during<T>(job: (open: (source: Source) => Promise<Mirror>) => Promise<T>): Promise<T> {
    const taken: [string, Entry][] = [];
    try {
      return await job((source) => {
        const key = `${source.installation} ${source.url}`;
        const entry = this.#take(key, source);
        taken.push([key, entry]);
        return entry.mirror;
      });
    } finally {
      for (const [key, entry] of taken) await this.#release(key, entry);
    }
  }

  #take(key: string, { url, token }: Source): Entry {
    let entry = this.#entries.get(key);
    if (!entry) {
      const dir = join(this.dir, String(++this.#made));
      entry = { dir, mirror: openMirror({ dir, url, token }), users: 0, bytes: 0 };
    }
    entry.users++;
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry;
  }

  async #release(key: string, entry: Entry): Promise<void> {
    const bytes = await entry.mirror.then(sizeOf).catch(() => undefined);
    entry.bytes = bytes ?? 0;
    entry.users--;
    // One that is broken or too big is retired even while in use: a busy repository may never be idle.
    const isCurrent = (): boolean => this.#entries.get(key) === entry;
    if (isCurrent() && (bytes === undefined || bytes > this.#limitBytes)) this.#entries.delete(key);
    const doomed = !isCurrent() && entry.users === 0 ? [entry] : [];
    for (const [oldKey, old] of this.#entries) {
      if (this.bytes <= this.#limitBytes) break;
      this.#entries.delete(oldKey);
      if (old.users === 0) doomed.push(old);
    }
    await Promise.all(doomed.map(({ dir }) => remove(dir)));
  }
}

async function sizeOf({ git }: Mirror): Promise<number> {
  const sizes = (await git.run(["count-objects", "-v"])).matchAll(/^size\S*: (\d+)$/gm);
  return [...sizes].reduce((sum, [, kibibytes]) => sum + Number(kibibytes) * 1024, 0);
}

export function remove(dir: string): Promise<void> {
  return rm(dir, { recursive: true, force: true });
}
