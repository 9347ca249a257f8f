// YAML as people type it.

import { type Document, isMap, isScalar, visit } from "yaml";

/** The parser takes neither a lone CR for a line's end, nor a space pasted from a web page for a space. */
export function tidyLines(text: string): string {
  return text.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ");
}

export function snakeCase(key: string): string {
  return key
    .trim()
    .replace(/(?<=[a-z])(?=[A-Z])|[\s-]+/g, "_")
    .toLowerCase();
}

/** Respells a map's keys, and drops those that were left empty. */
export function tidyKeys(
  map: unknown,
  respell: (key: string) => string,
  refuse: (at: number, why: string) => Error,
): void {
  if (!isMap(map)) return;
  map.items = map.items.filter(
    ({ value }) => value && !(isScalar(value) && /^(|~|null)$/i.test(String(value.value).trim())),
  );
  const seen = new Set<string>();
  for (const { key } of map.items) {
    if (!isScalar(key)) continue;
    const name = respell(String(key.value));
    if (seen.has(name)) throw refuse(key.range?.[0] ?? 0, `${name} is set twice. Keep one.`);
    seen.add(name);
    key.value = name;
  }
}

export function valuesOf(document: Document, refuse: (at: number, why: string) => Error): unknown {
  try {
    return document.toJS() || {};
  } catch {
    let at: number | undefined;
    visit(document, {
      Alias: (_, { range }) => {
        at ??= range?.[0];
      },
    });
    throw refuse(at ?? 0, 'a value starts with "*", which YAML reads as an alias. Put it in quotes.');
  }
}

/** Where the deepest key on a path was typed. */
export function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    if (!pair || !isScalar(pair.key)) break;
    offset = pair.key.range?.[0] ?? offset;
    node = pair.value;
  }
  return offset;
}
