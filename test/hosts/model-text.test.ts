import { expect, test } from "vitest";
import { objection, panel } from "../support/replies.ts";
import { world } from "../support/world.ts";

test("a reply of 100,000 characters is shortened at a block's edge, keeps its marker and links the file", async () => {
  const paragraph = `${"A crash leaves half a file. ".repeat(35)}The end.`;
  const evidence = Array(101).fill(paragraph).join("\n\n");
  const objections = [{ ...objection("backend", "concern"), evidence }];
  const w = await world({ respond: panel({ "review-1/testing": { objections } }) });
  await w.label();
  expect(w.pull().merged).toBe(true);

  const [{ body }] = w.repo.threadsOn(2)[0].comments;
  expect(body.length).toBeGreaterThan(50_000);
  expect(body.length).toBeLessThan(65_536);
  expect(body).toMatch(/^<!-- plan-council:thread:/);
  expect(body.slice(-300)).toMatch(/The end\.\n\n\*Shortened.*\(http.*\/\.plans\/session-1.*\)\.\*$/);
  expect(w.file("review-testing.md").match(/The end\./g)).toHaveLength(101);
});

test("a claim of 100,000 characters on one line is cut between words, and stops no post", async () => {
  const objections = [{ ...objection("backend", "concern"), claim: "word ".repeat(20_000) }];
  const w = await world({ respond: panel({ "review-1/testing": { objections } }) });
  await w.label();
  expect(w.pull().merged).toBe(true);
  expect(w.status()).toMatch(/Merged[\s\S]*\*Shortened/);
  expect(w.repo.threadsOn(2)[0].comments[0].body.slice(-300)).toMatch(/ word\n\n\*Shortened/);
});

test("an objection to a passage that is not in the diff moves to the review's body, and the others land", async () => {
  const astray = {
    ...objection("backend", "concern"),
    quote: "Nobody wrote this.",
    claim: "This is astray.",
  };
  const objections = [astray, objection("backend", "concern")];
  const w = await world({ respond: panel({ "review-1/testing": { objections } }) });
  await w.label();
  expect(w.repo.reviewsOn(2)[0].body).toMatch(/O-1.*This is astray/);
  expect(w.repo.threadsOn(2)).toMatchObject([{ path: `${w.folder}/draft-backend.md` }]);
  expect(w.repo.threadsOn(2)[0].comments[0].body).toMatch(/O-2.*This loses data/);
  expect(w.pull().merged).toBe(true);
});
