import { expect, test } from "vitest";
import { outline } from "../../../src/context/ranking/index.ts";

/** In each sample, `»` marks the lines that belong in the outline. */
const SAMPLES = {
  "a.py": `»LIMIT = 3
»class Cart(Base):
    """
    class Example:
    """
»    async def total(self):
        return sum(
            items)`,
  "a.ts": `import { x } from "x";
»export interface Item {}
»export const total = async (items: Item[]) => {
  const local = 1;
  if (local) {
  describe("x", () => {
»export default class Cart<T> {
»  delete(item: T): void {
»  private async load(
    await save(item);`,
  "a.go": `»type Cart struct {
»func (c *Cart) Total() int {
	defer close(done)
		items:   make(map[string]int),
	go func() {`,
  "a.rs": `»pub(crate) struct Cart;
»impl<T: Clone> Display for Cart<T> {
»    pub async fn total(&self) -> u32 {
        match parse(x) {
            state: Mutex::new(State {`,
  "A.java": `/*
 class Example {
 */
»public final class Cart {
»  public <T> Map<String, List<T>> group(int size) throws IOException {
    throw new IllegalStateException(size);
    return total(items);`,
  "A.cs": `»public sealed record Item(int Price);
»    public async Task<int> TotalAsync(Cart cart)
    {
        foreach (var item in cart)
        {`,
  "a.cpp": `»#define LIMIT 3
»static const char *name(int id);
»std::vector<int> Cart::totals() const {
  printf("%d", id);`,
  "a.rb": "»module Shop\n»  class Cart < Base\n»    def self.empty?\n      puts total(1)",
  "a.php": "»final class Cart\n{\n»    public static function total(array $items): int",
  "a.kt": "»data class Item(val price: Int)\n»suspend fun List<Item>.total(): Int {",
  "a.swift": "»extension Cart: Codable {\n»    mutating func add(_ item: Item) {",
  "a.ex": "»defmodule Shop.Cart do\n»  defp total(items) do",
  "a.sh": "»deploy() {\n  echo done",
  "a.sql": "»CREATE TABLE IF NOT EXISTS carts (\n  name varchar(20),",
  "a.md": "---\ntitle: x\n---\n»# Install\n```sh\n# a comment\n```\n»Usage\n-----\nclass Cart:",
  "a.rst": "=====\n»Title\n=====\n\n»Part\n~~~~\n\n»Next\n~~~~",
};

test.each(Object.entries(SAMPLES))(
  "the outline of %s holds its definitions and nothing else",
  (path, sample) => {
    const marked = sample.split("\n").flatMap((text, index) => (text.startsWith("»") ? [index + 1] : []));
    expect(outline(path, sample.replaceAll("»", "")).map(({ line }) => line)).toEqual(marked);
  },
);

test("an entry loses its indentation, brace and Windows line ending", () => {
  expect(outline("a.js", "\r\n  function total() {\r\n")).toEqual([{ line: 2, text: "function total()" }]);
});

test("a long entry is cut to 100 characters, never inside one", () => {
  expect(outline("a.md", `# ${"🙂".repeat(200)}`)[0]?.text).toBe(`# ${"🙂".repeat(97)}…`);
});

test("lines that nearly match in many ways yield nothing", () => {
  const lines = ["a<b> ", "<a> ", "a ", "public ", "a::", "a."].map((part) => `${part.repeat(25)}-(`);
  expect(outline("a.cpp", lines.join("\n"))).toEqual([]);
});
