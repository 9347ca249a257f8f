import { randomBytes } from "node:crypto";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Bare } from "../git/bare.ts";
import { isBot } from "./access.ts";
import type { App, Grant, Installation } from "./apps.ts";
import type { Repository, Role, Settings, Site } from "./model.ts";

export interface NewRepository {
  owner?: string;
  name?: string;
  defaultBranch?: string;
  collaborators?: Record<string, Role>;
  settings?: Partial<Settings>;
}

export interface Caller {
  hub: Hub;
  login: string;
}

/** The accounts and repositories of one server. */
export class Hub implements Site {
  url = "";
  apiRoot = "";
  readonly root: string;
  readonly repos: Repository[] = [];
  /** Logins by token. */
  readonly tokens = new Map<string, string>();
  /** By token, for those that were given only some. */
  readonly permissions = new Map<string, Record<string, string>>();
  readonly apps: App[] = [];
  readonly installations: Installation[] = [];
  /** By token, for those that an App was given. */
  readonly grants = new Map<string, Grant>();
  readonly #clock: () => Date;
  readonly #ids = new Map<string, number>();
  // Far from any issue number, so that sending one for the other fails.
  #lastId = 100_000;

  constructor(root: string, clock: () => Date) {
    this.root = root;
    this.#clock = clock;
  }

  nextId(): number {
    return ++this.#lastId;
  }

  idOf(name: string): number {
    const id = this.#ids.get(name) ?? this.nextId();
    this.#ids.set(name, id);
    return id;
  }

  now(): string {
    return `${this.#clock().toISOString().slice(0, 19)}Z`;
  }

  issueToken(login: string, permissions?: Record<string, string>): string {
    const token = `${isBot(login) ? "ghs" : "ghp"}_${randomBytes(18).toString("hex")}`;
    this.tokens.set(token, login);
    if (permissions) this.permissions.set(token, permissions);
    return token;
  }

  /** Undefined for a token that is unknown, revoked or expired. */
  loginOf(token: string): string | undefined {
    return Date.now() < (this.grants.get(token)?.expires ?? Infinity) ? this.tokens.get(token) : undefined;
  }

  repo(fullName: string): Repository | undefined {
    return this.repos.find((repo) => repo.fullName.toLowerCase() === fullName.toLowerCase());
  }

  /** Objects stay, as unreachable ones do on GitHub. */
  checkpoint(): () => void {
    const lastId = this.#lastId;
    const saved = this.repos.map((repo) => {
      const refs = { live: join(repo.git.dir, "refs"), copy: mkdtempSync(join(this.root, "refs-")) };
      cpSync(refs.live, refs.copy, { recursive: true });
      return {
        refs,
        lists: [repo.issues, repo.pulls, repo.statuses].map((live) => ({
          live,
          copy: structuredClone(live),
        })),
      };
    });
    return () => {
      this.#lastId = lastId;
      for (const { refs, lists } of saved) {
        rmSync(refs.live, { recursive: true });
        cpSync(refs.copy, refs.live, { recursive: true });
        for (const { live, copy } of lists) live.splice(0, live.length, ...structuredClone(copy));
      }
    };
  }

  addRepo(options: NewRepository): Repository {
    const { owner = "acme", defaultBranch = "main", collaborators = { alice: "write" } } = options;
    const name = options.name ?? (this.repo(`${owner}/shop`) ? `shop-${this.repos.length + 1}` : "shop");
    const fullName = `${owner}/${name}`;
    if (this.repo(fullName)) throw new Error(`${fullName} exists already. Give this one another name.`);
    const repo: Repository = {
      site: this,
      id: this.nextId(),
      owner,
      name,
      fullName,
      defaultBranch,
      git: new Bare(join(this.root, `${fullName}.git`), defaultBranch),
      settings: {
        mergeMethods: ["merge", "squash", "rebase"],
        requireLinearHistory: false,
        requiredStatuses: [],
        requiredApprovals: 0,
        requireResolvedThreads: false,
        actionsMayOpenPulls: true,
        deleteBranchOnMerge: false,
        ...options.settings,
      },
      collaborators: { ...collaborators },
      labels: [],
      issues: [],
      pulls: [],
      statuses: [],
      missed: new Map(),
    };
    this.repos.push(repo);
    return repo;
  }
}
