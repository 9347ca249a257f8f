import type { Files } from "./branch.ts";
import type { Phased, Route } from "./route.ts";
import type { Step } from "./step.ts";

export interface Embedding<P, C> {
  /** The subfolder for the inner protocol's files, and the prefix of its steps' ids. */
  name: string;
  route: Route<C>;
  /** Files of the outer session that the inner steps may read, as `../<file>`. */
  background(files: Files): readonly string[];
  get(outer: P): C;
  set(outer: P, inner: C): P;
}

/** Makes a step of one protocol a step of another's session, which is done when the inner one rests. */
export function embed<P, C extends Phased>(step: Step<C>, embedding: Embedding<P, C>): Step<P, "done"> {
  const { name, route, background, get, set } = embedding;
  const folder = `${name}/`;
  return {
    ...step,
    id: `${name}-${step.id}`,
    async run(input) {
      const files = new Map<string, string>();
      for (const [file, text] of input.files) {
        if (file.startsWith(folder)) files.set(file.slice(folder.length), text);
        else if (background(input.files).includes(file)) files.set(`../${file}`, text);
      }
      const apply = await step.run({ ...input, files });
      return (latest) => {
        const change = apply(get(latest));
        const inner = route.follow(change.state, change.outcome);
        return {
          ...change,
          subject: `${name}-${change.subject}`,
          state: set(latest, inner),
          outcome: route.next(inner).length > 0 ? undefined : "done",
          files: Object.fromEntries(
            Object.entries(change.files ?? {}).map(([file, content]) => [folder + file, content]),
          ),
        };
      };
    },
  };
}
