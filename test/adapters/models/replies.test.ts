import { expect, test } from "vitest";
import { z } from "zod";
import { byTool, stopOnCalls } from "../../../src/adapters/models/replies.ts";

test("two replies in one turn are taken only if they agree", () => {
  const form = byTool({ reply: z.object({ objections: z.array(z.string()) }) });
  const stopOn = (...lists: string[][]) =>
    stopOnCalls(
      form,
      lists.map((objections, at) => ({ id: `${at}`, name: "reply", input: { objections } })),
      () => {},
    ).stop;
  expect([stopOn(["It loses data."], []), stopOn([], [])]).toEqual(["malformed", "done"]);
});
