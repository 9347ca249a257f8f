import { expect, test } from "vitest";
import { panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

/** Plans with these scenes, which are then dropped, so that whatever runs next goes well. */
async function after(scenes, options = {}) {
  const w = await world(options);
  w.model.respond = panel(typeof scenes === "function" ? scenes(w) : scenes);
  await w.label();
  w.model.respond = panel();
  return w;
}

/** A plan that has passed, and that would merge now but for what was done meanwhile. */
async function passedUntil(meanwhile) {
  const w = await after({}, { settings: { requiredStatuses: ["ci"] } });
  w.repo.settings = { requiredStatuses: [] };
  await meanwhile(w);
  await w.redeliver();
  return w;
}

const push = (w, files) => w.repo.push({ branch: w.branch, files });

/** `first` is what the comment asks of a person besides the command. */
const STATES = [
  {
    name: "a closed pull request",
    reach: () => after((w) => ({ architecture: () => void w.repo.closePull(2) })),
    says: /### Stopped[\s\S]*Stopped by alice\. The pull request was closed\./,
  },
  {
    name: "a change outside the folder",
    reach: () => passedUntil((w) => push(w, { "src/extra.js": "" })),
    says: /this branch changes `src\/extra\.js`\. Revert that/,
    first: (w) => push(w, { "src/extra.js": null }),
  },
  {
    name: "an undecided council",
    reach: () => passedUntil((w) => w.say("/council File or database?")),
    says: /### Waiting for a council[\s\S]*waits for council 2-1/,
  },
];

test.each(STATES)(
  "after $name, the comment says why the session waits, and each command that it offers leads to a merge",
  async ({ reach, says, first }) => {
    const w = await reach();
    expect(w.pull().merged).toBe(false);
    expect(w.status()).toMatch(says);
    const next = /^\*\*Next:\*\*.*/m.exec(w.status())[0];
    const offered = [...next.matchAll(/`(\/[^`]+)`/g)].map(([, command]) => command);
    expect(offered).not.toEqual([]);

    first?.(w);
    const restore = await w.github.checkpoint();
    for (const [index, command] of offered.entries()) {
      if (index > 0) await restore();
      await w.say(command.replace(/<.*>/, "As I say."));
      expect(w.pull().merged, command).toBe(true);
    }
  },
);

test("a council that was asked for and never began holds the merge, and the command offered starts it", async () => {
  const w = await passedUntil((at) => at.repo.comment(2, "/council File or database?"));
  expect(w.pull().merged).toBe(false);
  expect(w.status()).toContain("start it with `/council resume`");
  await w.say("/council resume");
  expect(w.status()).toContain("waits for council 2-1");
});
