import type { Files } from "./branch.ts";
import type { Step } from "./protocol.ts";

export interface Embedding<P, C> {
  /** The subfolder for the inner protocol's files, and the prefix of its steps' ids. */
  name: string;
  /** Files of the outer session that the inner steps may read, as `../<file>`. */
  background(files: Files): readonly string[];
  get(outer: P): C;
  set(outer: P, inner: C): P;
}

/** Makes a step of one protocol a step of another's session. */
export function embed<P, C>(step: Step<C>, { name, background, get, set }: Embedding<P, C>): Step<P> {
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
        return {
          ...change,
          subject: `${name}-${change.subject}`,
          state: set(latest, change.state),
          files: Object.fromEntries(
            Object.entries(change.files ?? {}).map(([file, content]) => [folder + file, content]),
          ),
        };
      };
    },
  };
}
