// Draws a pull request as an SVG. GitHub shows one as a plain image, so the text is laid out here.
import { page } from "../support/page.ts";

interface Seen {
  title: string;
  commits: string[];
  /** Comments are Markdown, as they were posted. */
  thread: { path: string; comments: string[] };
  status: string;
  statuses: Record<string, { state: string; description: string }>;
}

/** Something of a known height, whose top is at 0. */
interface Shape {
  height: number;
  svg: string;
}

interface Word {
  text: string;
  style: string;
}

const WIDTH = 880;
const GAP = 16;
const LINE = 20;
const COMMITS_WIDTH = 408;

const LIGHT = {
  ink: "#1f2328",
  muted: "#59636e",
  link: "#0969da",
  rule: "#d1d9e0",
  bar: "#f6f8fa",
  page: "#fff",
};
const DARK = {
  ink: "#f0f6fc",
  muted: "#9198a1",
  link: "#4493f8",
  rule: "#3d444d",
  bar: "#151b23",
  page: "#0d1117",
};

const colours = ({ ink, muted, link, rule, bar, page }: typeof LIGHT) =>
  `text{fill:${ink}} .muted{fill:${muted}} .a{fill:${link}} .rule{fill:none;stroke:${rule}} .bar{fill:${bar}} ` +
  `.page{fill:${page}} .dot{fill:${page};stroke:${muted};stroke-width:1.5}`;

const STYLE = `
text{font:14px -apple-system,BlinkMacSystemFont,"Segoe UI",Helvetica,Arial,sans-serif}
.strong,.h3,.h1{font-weight:600} .h3{font-size:16px} .h1{font-size:22px} .em{font-style:italic}
.code{font-family:ui-monospace,Menlo,Consolas,"Liberation Mono",monospace;font-size:12px}
${colours(LIGHT)}
@media (prefers-color-scheme:dark){${colours(DARK)}}
`;

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const at = (x: number, y: number, svg: string) => `<g transform="translate(${x} ${y})">${svg}</g>\n`;
const rule = (width: number): Shape => ({ height: 0, svg: `<path class="rule" d="M0 0h${width}"/>` });

function stack(shapes: Shape[], gap = 0): Shape {
  let [y, svg] = [0, ""];
  for (const shape of shapes) {
    svg += at(0, y, shape.svg);
    y += shape.height + gap;
  }
  return { height: y - gap, svg };
}

const padded = ({ height, svg }: Shape, y = 12): Shape => ({ height: height + 2 * y, svg: at(GAP, y, svg) });
const marked = (mark: string, { height, svg }: Shape, indent = 18): Shape => ({
  height,
  svg: mark + at(indent, 0, svg),
});

function line(...words: Word[]): Shape {
  const runs: Word[] = [];
  for (const { text, style } of words) {
    if (runs.at(-1)?.style === style) runs.at(-1).text += text;
    else runs.push({ text, style });
  }
  const spans = runs.map(({ text, style }) =>
    style ? `<tspan class="${style}">${escaped(text)}</tspan>` : escaped(text),
  );
  return { height: LINE, svg: `<text y="15" xml:space="preserve">${spans.join("")}</text>` };
}

/** The reader's font is unknown, so this errs on the wide side. */
const widthOf = ({ text, style }: Word) => text.length * (/code|strong/.test(style) ? 7.4 : 6.8);

/** Code is one word, so that a command stays on one line. */
function wordsOf(node: Node, style = ""): Word[] {
  if (node.nodeType === node.TEXT_NODE) {
    const text = node.textContent.replaceAll("\n", "");
    return (style.includes("code") ? [text] : text.split(/(?<= )/)).map((word) => ({ text: word, style }));
  }
  const tag = node.nodeName.toLowerCase();
  if (tag === "ul") return [];
  const inner = /^(strong|em|code|a|h3)$/.test(tag) ? `${style} ${tag}`.trim() : style;
  return Array.from(node.childNodes).flatMap((child) => wordsOf(child, inner));
}

function paragraph(element: Element, width: number): Shape {
  const lines: Word[][] = [[]];
  let room = width;
  for (const word of wordsOf(element)) {
    const isPunctuation = /^\p{P}* ?$/u.test(word.text);
    if (widthOf(word) > room && !isPunctuation) {
      lines.push([]);
      room = width;
    }
    lines.at(-1).push(word);
    room -= widthOf(word);
  }
  return stack(lines.map((words) => line(...words)));
}

function block(element: Element, width: number): Shape {
  const children = Array.from(element.children);
  switch (element.localName) {
    case "ul":
      return stack(
        children.map((item) => block(item, width)),
        4,
      );
    case "li": {
      const lists = children
        .filter(({ localName }) => localName === "ul")
        .map((list) => block(list, width - 18));
      return marked(
        `<circle class="muted" cx="6" cy="10" r="2.5"/>`,
        stack([paragraph(element, width - 18), ...lists], 4),
      );
    }
    case "details":
      return marked(`<path class="muted" d="M3 5l8 5-8 5z"/>`, paragraph(children[0], width));
    default:
      return paragraph(element, width);
  }
}

const comment = (markdown: string, width: number) =>
  padded(
    stack(
      Array.from(page(markdown).children, (child) => block(child, width - 2 * GAP)),
      8,
    ),
  );

function card(heading: Word[], parts: Shape[], width: number, least = 0): Shape {
  const { height, svg } = stack([
    padded(line(...heading), 8),
    ...parts.flatMap((part) => [rule(width), part]),
  ]);
  const tall = Math.max(height, least);
  const bar = `<path class="bar" d="M0 36V6q0-6 6-6H${width - 6}q6 0 6 6V36z"/>`;
  return { height: tall, svg: `${bar}${svg}<rect class="rule" width="${width}" height="${tall}" rx="6"/>` };
}

const strong = (text: string): Word => ({ text, style: "strong" });
const muted = (text: string): Word => ({ text, style: "muted" });

function history(commits: string[]): Shape {
  const dot = `<circle class="dot" cx="4" cy="11" r="3.5"/>`;
  const { height, svg } = stack(
    commits.map((subject) => {
      const [step, rest] = subject.split(/(?<=^[^:]*:)/);
      return marked(dot, line(strong(step), { text: rest, style: "" }));
    }),
    1,
  );
  return padded({ height, svg: `<path class="rule" d="M4 11V${height - 9}"/>${svg}` });
}

function light(context: string, { state, description }: Seen["statuses"][string]): Shape {
  if (state !== "success") throw new Error(`${context} is ${state}, and only a success can be drawn.`);
  const tick = `<circle cx="8" cy="10" r="8" fill="#238636"/><path d="M4.5 10l2.5 2.5 4.5-5" fill="none" stroke="#fff" stroke-width="1.6"/>`;
  return padded(marked(tick, line(strong(context), muted(`   ${description}`)), 26), 8);
}

export function picture({ title, commits, thread, status, statuses }: Seen): string {
  const whole = WIDTH - 2 * GAP;
  const rest = whole - COMMITS_WIDTH - GAP;
  const said = thread.comments.map((body) => comment(body, rest));
  const log = (least = 0) =>
    card([strong(`${commits.length} commits`)], [history(commits)], COMMITS_WIDTH, least);
  const review = card([strong("A review"), muted(`   on ${thread.path}`)], said, rest, log().height);
  const { height, svg } = padded(
    stack(
      [
        stack(
          [
            line({ text: title, style: "h1" }),
            line(
              muted(
                "Scripted: the model's replies are the demo's. This is a drawing of what the real engine posts for them.",
              ),
            ),
          ],
          6,
        ),
        { height: review.height, svg: log(review.height).svg + at(COMMITS_WIDTH + GAP, 0, review.svg) },
        card([strong("The status comment")], [comment(status, whole)], whole),
        card(
          [strong("Statuses")],
          Object.entries(statuses).map(([context, one]) => light(context, one)),
          whole,
        ),
      ],
      GAP,
    ),
    20,
  );
  // With a background of its own it can be read even where the page's theme is not the system's.
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">
<title>${escaped(title)} (a scripted session)</title>
<style>${STYLE}</style>
<rect class="page" width="${WIDTH}" height="${height}" rx="8"/>
${svg}</svg>
`;
}
