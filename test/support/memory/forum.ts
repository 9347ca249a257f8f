import type { Command, Facts, Landing, Merged, View } from "../../../src/engine/forum.ts";
import { templates } from "../../../src/hosts/templates.ts";

const EXTRAS = { label: "needs-plan", filesUrl: "files" };

function rendered(view: View) {
  const text = (doc) => templates.document(doc, view.words, EXTRAS).trim();
  const thread = (one) => ({ ...one, opening: text(one.opening), replies: one.replies.map(text) });
  return {
    statuses: [],
    ...view,
    comment: text(view.comment),
    overview: view.overview && text(view.overview),
    reviews: (view.reviews ?? []).map((one) => ({
      ...one,
      body: text(one.body),
      threads: one.threads.map(thread),
    })),
    replies: (view.replies ?? []).map(({ to, reply }) => ({ to, reply: text(reply) })),
  };
}

/** A pull request on `branch`. Tests set its fields, and read from them what the loop did. */
export function memoryForum(branch: { head(): string }) {
  const answered = new Set<string>();
  const forum = {
    commands: [] as Command[],
    facts: {} as Partial<Facts>,
    /** What a merge comes to, if not to a merge. */
    landing: undefined as Landing | undefined,

    answers: [] as string[],
    /** Each view, with its documents rendered. */
    published: [],
    unrecorded: [],
    ready: false,
    queued: false,
    merged: undefined as Merged | undefined,
    mergeMessage: undefined,

    async open() {},
    async read() {
      // A loop that never ends must still let its test time out.
      await new Promise(setImmediate);
      const { merged, unrecorded, facts } = forum;
      const commands = forum.commands.filter(({ id }) => !answered.has(id));
      return { commands, merged, unrecorded, lostBase: facts.lostBase };
    },
    async answer({ id }: Command, answer) {
      answered.add(id);
      forum.answers.push(templates.document(answer, {}, EXTRAS).trim());
    },
    async publish(view: View, sha: string, unrecorded) {
      forum.published.push({ ...rendered(view), sha });
      forum.unrecorded = unrecorded;
    },
    async look() {
      const lastCommand = forum.commands.findLast(({ passive, verb }) => !passive && verb !== "help");
      return { lastCommand, ...forum.facts };
    },
    async markReady() {
      forum.ready = true;
    },
    async merge(sha: string, message?: View["merge"]) {
      if (sha !== branch.head()) return "moved";
      forum.queued = forum.landing?.kind === "queued";
      if (forum.landing) return forum.landing;
      forum.mergeMessage = message;
      forum.merged = { kind: "merged", sha, keptTrail: true, trail: "" };
      return forum.merged;
    },
    async withdraw() {
      forum.queued = false;
    },
  };
  return forum;
}
