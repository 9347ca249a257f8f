import { nodesOf, parse } from "./parse.ts";
import { visible } from "./visible.ts";

/** What a text sends its reader to. A mention without `repo` is of the repository that it was written in. */
export type Pointer =
  { kind: "mention"; repo: string | undefined; number: number } | { kind: "image" | "link"; url: string };

const MAY_POINT = /(#|\bGH-)\d|https?:|<img|!\[/i;
const MENTION = /(?<![\w/&#-])(?:([\w-]{1,39}\/[\w.-]{1,100})?#|GH-)([1-9]\d{0,8})(?![\w-])/gi;
const IN_HTML = /<(img|a)\b[^<>]*?\s(?:src|href)=["']([^"'\s]+)/gi;
const NO_PROSE = /<(?:pre|code)\b[\s\S]*|<[^<>]*>/gi;

const mentionsIn = (text: string): Pointer[] =>
  [...text.matchAll(MENTION)].map(([, repo, number]) => ({ kind: "mention", repo, number: Number(number) }));

/** In the order of the text. Code and hidden markup point nowhere, as on the rendered page. */
export function pointersIn(markdown: string): Pointer[] {
  const tree = MAY_POINT.test(markdown) ? parse(visible(markdown)) : undefined;
  const nodes = tree ? nodesOf(tree) : [];
  const labels = new Set(
    nodes.flatMap((node) => (node.type === "link" ? node.children.flatMap(nodesOf) : [])),
  );
  const pictured = new Set(nodes.flatMap((node) => (node.type === "imageReference" ? node.identifier : [])));
  return nodes.flatMap((node): Pointer[] => {
    switch (node.type) {
      case "text":
        return labels.has(node) ? [] : mentionsIn(node.value);
      case "image":
      case "link":
        return [{ kind: node.type, url: node.url }];
      case "definition":
        return [{ kind: pictured.has(node.identifier) ? "image" : "link", url: node.url }];
      case "html": {
        const addresses = [...node.value.matchAll(IN_HTML)].map(
          ([, tag, url = ""]): Pointer => ({
            kind: tag?.toLowerCase() === "img" ? "image" : "link",
            url,
          }),
        );
        return [...addresses, ...mentionsIn(node.value.replace(NO_PROSE, " "))];
      }
      default:
        return [];
    }
  });
}
