import fc from "fast-check";
import { expect, test } from "vitest";
import { loadTemplates } from "../../src/adapters/templates.ts";

const templates = loadTemplates();
const inFile = (sample: string) => templates.prompt({ template: "headings", data: { sample, phrases: [] } });

test.each(["Promise<Request>", "List<File>", "<file-upload>", "<logger>", "a &lt; b"])(
  "%s is no tag of ours, and stands as it is",
  (code) => {
    expect(inFile(code)).toContain(`<file name="passage">\n${code}\n</file>`);
  },
);

test("any data arrives byte for byte, and outside its fence there are only our own tags", () => {
  const tags = ["</file>", "</FILE >", "<plan>", 'a<task step="b">', "<instruction>", "</file", "List<File>"];
  const fences = ["<verbatim-1>", "</verbatim-1>", "</verbatim-2>", "```", "\nx"];
  const ours = (prompt: string) =>
    prompt.replace(/<verbatim-(\d+)>.*?<\/verbatim-\1>/gs, "").match(/<\/?(?:[a-z]+|FILE)/g);
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...tags, ...fences), { minLength: 1 }), (parts) => {
      const prompt = inFile(parts.join(" "));
      expect(prompt).toContain(parts.join(" "));
      expect(ours(prompt)).toEqual(ours(inFile("plain")));
    }),
    { seed: 11 },
  );
});
