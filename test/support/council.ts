import { parse } from "yaml";
import { world } from "./world.ts";

const CHANGE = { "src/store.js": "export const links = new Map();\nexport const limit = 10;\n" };

/** A world with a contributor's pull request, number 2, on which to convene councils. */
export async function venue({ pull = {}, ...options } = {}) {
  const w = await world(options);
  const { number } = w.repo.openPull({
    title: "Keep links in memory",
    body: "It is faster.",
    files: CHANGE,
    ...pull,
  });
  const file = (name: string, id = "2-1") => w.repo.git("show", `council/${id}:.plans/council-${id}/${name}`);
  return {
    ...w,
    number,
    say: (body: string, as = {}) => w.say(body, { on: number, ...as }),
    answers: (on = number) => w.answers(on),
    file,
    state(id = "2-1") {
      const { state, run } = parse(file("status.yaml", id));
      return { ...state, ...run };
    },
    subjects: (id = "2-1") => w.subjects(`council/${id}`),
    comment: (id = "2-1") =>
      w.repo
        .commentsOn(Number.parseInt(id, 10))
        .find(({ body }) => body.startsWith(`<!-- plan-council:council:${id}:`))?.body,
  };
}
