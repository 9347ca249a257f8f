const FENCE = /verbatim-(\d+)/gi;

/**
 * The filter that puts data into these prompts, byte for byte. Data that holds one of their tags stands inside
 * a fence that it does not hold, so it can neither close a tag nor open one. The same data gets the same fence.
 */
export function dataFilter(prompts: readonly string[]): (data: string) => string {
  const used = prompts.flatMap((prompt) => prompt.match(/(?<=<)[a-z]+(?=[ >])/g) ?? []);
  const name = `(?:${[...new Set(used), "reply-schema", "reply-tool", String.raw`verbatim-\d+`].join("|")})(?![^\\s/>])`;
  const exact = new RegExp(`<${name}`);
  // A model may take `</FILE>` for ours too, but not the type in `List<File>`.
  const alike = new RegExp(String.raw`(?:</\s?|(?<!\w)<)${name}`, "i");

  return (data) => {
    const text = data.trimEnd();
    if (!exact.test(text) && !alike.test(text)) return text;
    const taken = new Set(Array.from(text.matchAll(FENCE), ([, number]) => Number(number)));
    let free = 1;
    while (taken.has(free)) free++;
    return `<verbatim-${free}>\n${text}\n</verbatim-${free}>`;
  };
}
