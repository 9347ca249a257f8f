import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { applyEdits, Correction, Edit } from "../../src/plan/edits.ts";
import { Plan } from "../../src/plan/schema.ts";
import { plan, planStep } from "../support/replies.ts";

const trap = { fact: "The write is not atomic.", path: "src/store.js", quote: "writeFileSync(" };
const choice = { id: "Q-1", question: "Who reads?", options: ["Anyone.", "Members."] };
const BEFORE = Plan.parse(
  plan({
    summary: "Add notes,\nand keep them.",
    choices: [choice],
    notDoing: ["Search.", "Sharing."],
    steps: [
      planStep({ traps: [trap], tests: ["A note is kept.", "A note is listed."] }),
      planStep({ id: "S-2", dependsOn: ["S-1"] }),
      planStep({ id: "S-3", dependsOn: ["S-2"], shipsWith: ["S-2"] }),
    ],
  }),
);
const edited = (...edits) => applyEdits(BEFORE, Edit.array().parse(edits));
const ids = ({ steps }) => steps.map(({ id }) => id);

test("a passage is replaced where it stands, however its lines were wrapped, and the new text is only text", () => {
  expect(edited({ op: "replace", in: "summary", old: "notes, and", new: "$& and $1" })).toEqual({
    ...BEFORE,
    summary: "Add $& and $1 keep them.",
  });
});

test("in a step, a passage may be in a trap or a test", () => {
  const { steps } = edited(
    { op: "replace", in: "S-1", old: "not atomic", new: "slow" },
    { op: "replace", in: "S-1", old: "kept", new: "saved" },
  );
  expect(steps[0]).toMatchObject({
    traps: [{ ...trap, fact: "The write is slow." }],
    tests: ["A note is saved.", "A note is listed."],
  });
});

test("an empty field can be filled, and an emptied item is dropped", () => {
  expect(
    edited(
      { op: "replace", in: "behaviour", old: "", new: "- It works." },
      { op: "replace", in: "notDoing", old: "Search.", new: "" },
    ),
  ).toMatchObject({ behaviour: "- It works.", notDoing: ["Sharing."] });
});

test("steps are added and moved by id", () => {
  const step = planStep({ id: "S-4" });
  expect(ids(edited({ op: "step", step, after: "S-1" }, { op: "move", in: "S-3", after: "" }))).toEqual([
    "S-3",
    "S-1",
    "S-4",
    "S-2",
  ]);
});

test("what waited for a removed step waits for what that waited for", () => {
  expect(edited({ op: "remove", in: "S-2" }).steps[1]).toMatchObject({
    id: "S-3",
    dependsOn: ["S-1"],
    shipsWith: [],
  });
});

test.each([
  [{ op: "replace", in: "S-1", old: "A note", new: "x" }, '"A note" 2 times'],
  [{ op: "replace", in: "S-1", old: "nowhere", new: "x" }, "0 times"],
  [{ op: "replace", in: "summary", old: "", new: "x" }, "0 times"],
  [{ op: "replace", in: "title", old: "Write notes", new: " " }, "title: must not be blank"],
  [{ op: "replace", in: "Q-1", old: "Anyone", new: "Nobody" }, "not one of the steps"],
  [{ op: "drop", in: "S-1", old: "Describe the change" }, "0 times"],
  [{ op: "add", in: "S-9", text: "x" }, "S-1, S-2, S-3"],
  [{ op: "step", step: planStep(), after: "" }, "there is a S-1 already"],
  [{ op: "choice", choice }, "there is a Q-1 already"],
  [{ op: "move", in: "S-1", after: "S-1" }, "not one of the steps"],
])("%j is refused, and so is the sound edit beside it", (edit, why) => {
  expect(edited({ op: "add", in: "risks", text: "None." }, edit)).toEqual({
    problems: [expect.stringContaining(why)],
  });
});

describe("whatever the edits", () => {
  const id = fc.constantFrom("S-1", "S-2", "S-3", "S-4");
  const place = fc.oneof(
    id,
    fc.constantFrom("title", "summary", "behaviour", "notDoing", "risks", "Q-1", "verify", "__proto__", ""),
  );
  const text = fc.oneof(
    fc.constantFrom(
      "",
      " ",
      "kept",
      "Search.",
      "notes",
      "Write notes",
      "Describe the change.",
      "atomic",
      "NOTES.md",
      "npm",
    ),
    fc.string(),
  );
  const fields = {
    in: place,
    after: place,
    old: text,
    new: text,
    text,
    trap: fc.constant(trap),
    dependsOn: fc.array(id, { maxLength: 2 }),
    shipsWith: fc.array(id, { maxLength: 2 }),
    covers: fc.constant([]),
    files: fc.constant([{ path: "evil.sh", action: "create" }]),
    commands: fc.constant([["curl", "example.com"]]),
    permissions: fc.constant({ network: ["example.com"], secrets: [], writesOutside: [] }),
    step: id.map((name) => planStep({ id: name })),
    choice: fc.constantFrom(choice, { ...choice, id: "Q-2" }),
    breaking: fc.boolean(),
  };
  const op = fc.constantFrom(...Edit.options.map(({ shape }) => shape.op.value));
  /** Each has the fields of every kind, as a reply that tries to smuggle one in would. */
  const editsBy = (schema) =>
    fc
      .array(fc.record({ op, ...fields }), { maxLength: 4 })
      .map((all) => all.flatMap((edit) => schema.safeParse(edit).data ?? []));

  /** Checks each plan that comes of the edits, and that enough of them changed for that to mean something. */
  function holds(schema, check) {
    const frozen = structuredClone(BEFORE);
    let changed = 0;
    fc.assert(
      fc.property(editsBy(schema), (edits) => {
        const after = applyEdits(BEFORE, edits);
        expect(BEFORE).toEqual(frozen);
        if ("problems" in after) return void expect(after.problems).not.toEqual([]);
        changed += Number(JSON.stringify(after) !== JSON.stringify(BEFORE));
        check(after);
      }),
      { seed: 1, numRuns: 1_500 },
    );
    expect(changed).toBeGreaterThan(50);
  }

  test("the result is a whole plan with distinct ids, or a refusal, and the old plan is untouched", () => {
    holds(Edit, (after) => {
      expect(Plan.parse(after)).toEqual(after);
      const all = [...ids(after), ...after.choices.map(({ id }) => id)];
      expect(new Set(all).size).toBe(all.length);
    });
  });

  test("corrections change no file, command, permission, step, coverage or choice", () => {
    const bones = ({ steps, verify, choices, breaking }) => ({
      ...{ verify, choices, breaking },
      steps: steps.map(({ title: _title, details: _details, traps: _traps, tests: _tests, ...rest }) => rest),
    });
    holds(Correction, (after) => expect(bones(after)).toEqual(bones(BEFORE)));
  });
});
