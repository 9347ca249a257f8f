import { expect, test } from "vitest";
import { plan } from "../../support/memory/index.ts";

const NEED = { researchNeeds: ["Whether rename is atomic on NFS."] };
const searching = (s) => s.model.calls.filter(({ search }) => search).map(({ step }) => step);

test("the Planner alone gets a search, and may list only pages that it found", async () => {
  const page = { url: "https://example.com/nfs_rename?v=4", title: "Renaming on NFS, by @someone" };
  const source = { finding: "It is, within one export.", url: page.url };
  const invented = { finding: "It always is.", url: "https://example.com/invented" };
  let draft = {};
  const strategy = (_call, reply) => {
    draft = reply;
    return { reply: { ...reply, ...NEED } };
  };
  const research = ({ repair }) => ({
    found: repair ? [] : [page],
    reply: { sources: repair ? [source] : [source, invented], strategy: { ...draft, title: "Rename notes" } },
  });
  const s = await plan({ strategy, "strategy-1:research": research }, { config: "research: true" });

  expect(searching(s)).toEqual(Array(2).fill("strategy-1:research"));
  expect(s.prompt("strategy-1:research")).toContain(NEED.researchNeeds[0]);
  expect(s.repair("strategy-1:research")).toContain(`No search returned ${invented.url}`);
  expect(s.file("01_strategy.md")).toContain("# Strategy: Rename notes");
  expect(s.file("01_strategy.md")).toContain(
    `## Sources\n\n- It is, within one export. (Renaming on NFS, by \`@someone\`, ${page.url})\n\n`,
  );
  expect(s.merged()).toBe(true);
});

test.each([
  ["off", "", NEED],
  ["not needed", "research: true", {}],
])("no search is offered when research is %s", async (_, config, strategy) => {
  const s = await plan({ strategy }, { config });
  expect([s.merged(), searching(s)]).toEqual([true, []]);
});
