import { expect, test, vi } from "vitest";
import { mermaidLabel } from "../../src/text/index.ts";
import { cli } from "../support/doors.ts";
import { drafting } from "../support/drafts.ts";
import { page, textsOf, window } from "../support/page.ts";
import { panel, planStep } from "../support/replies.ts";
import { makeRepo } from "../support/repos.ts";
import { standInModel } from "../support/world.ts";
import { awkward, forAll, HOSTILE } from "./awkward.ts";

// Mermaid looks for a browser as it loads.
vi.stubGlobal("window", window);
vi.stubGlobal("document", window.document);
const { default: mermaid } = await import("mermaid");

async function graphOf(source: string) {
  const { config } = await mermaid.parse(source);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(source);
  const nodes = [...db.getVertices().values()];
  return {
    config,
    direction: db.getDirection(),
    nodes: nodes.map(({ id }) => id),
    edges: db.getEdges().map(({ start, end }) => `${start} ${end}`),
    // A label is HTML by the time that it is drawn, and these are Mermaid's stand-ins for "&#" and ";".
    labels: nodes.map(({ text }) => text.replaceAll("ﬂ°°", "&#").replaceAll("¶ß", ";")),
    links: nodes.flatMap(({ link }) => link ?? []),
  };
}

const TITLES = [
  'Say "hello"] --> X["injected',
  'a"]\nclick S1 "https://example.com"',
  '%%{init: {"theme": "dark"}}%%',
  "Set direction TB",
  "style S1 fill:#f00;",
  "`**bold**` fa:fa-user $$x$$",
  "end",
  "添加登录 🚀",
];

test("the graph in a master plan parses to its steps and their order, whatever their titles", async () => {
  const steps = [...TITLES, ...HOSTILE].map((title, index) =>
    planStep({ id: `S-${index + 1}`, title, files: [], dependsOn: index > 0 ? ["S-1"] : [] }),
  );
  const repo = makeRepo({ "README.md": "Hello" });
  const model = await standInModel(panel({ strategy: { depth: "quick" }, draft: drafting({ steps }) }));
  expect(await cli(["plan", "Add notes", "--id=a"], { cwd: repo.dir, model })).toMatchObject({ exitCode: 0 });

  const plan = page(repo.git("show", "plan/session-a:.plans/session-a/master-plan.md"));
  const diagrams = textsOf(plan, ".language-mermaid");
  expect(diagrams).toHaveLength(1);
  const graph = await graphOf(diagrams[0]);
  expect(graph).toMatchObject({
    direction: "LR",
    links: [],
    nodes: steps.map((_, index) => `S${index + 1}`),
  });
  expect(graph.config).toEqual({});
  expect(graph.edges).toEqual(steps.slice(1).map((_, index) => `S1 S${index + 2}`));
});

test.each(TITLES)("the label %j reads as it was typed", async (title) => {
  const { labels } = await graphOf(`flowchart LR\n  A["${mermaidLabel(title)}"]`);
  const label = Object.assign(window.document.createElement("span"), { innerHTML: labels[0] });
  expect(label.textContent).toBe(title.replace("\n", " "));
});

test("any label is one node's text, with no markup", () =>
  forAll([awkward], async (title) => {
    const graph = await graphOf(`flowchart LR\n  A["${mermaidLabel(title)}"]\n  A --> B`);
    expect(graph).toMatchObject({ direction: "LR", nodes: ["A", "B"], edges: ["A B"] });
    expect(graph.labels[0]).not.toMatch(/[<>`[\]]/);
  }));
