// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const TERMINAL_ESCAPE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
const LINE_BREAK = /\r\n?|[\u0085\u2028\u2029]/g;
const INVISIBLE = /(?![\n\t])[\p{Cc}\p{Default_Ignorable_Code_Point}\ufff9-\ufffb]/u;

const JOINING_SCRIPTS = "Arab Syrc Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Khmr Mymr";
const JOINING = `[${JOINING_SCRIPTS.replace(/(\w+) ?/g, "\\p{scx=$1}")}]`;
const tags = (name: string) =>
  String.fromCodePoint(...Array.from(name, (letter) => 0xe0000 + letter.charCodeAt(0)));

/** Invisible characters that spell something, each only where it does. None can be repeated to carry data. */
const SPELLING = [
  String.raw`(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)\u200d(?=\p{Extended_Pictographic})`,
  String.raw`(?<=\p{Extended_Pictographic})[\ufe0e\ufe0f]`,
  String.raw`(?<=[\d#*])\ufe0f(?=\u20e3)`,
  String.raw`(?<=${JOINING})(?<!\p{Default_Ignorable_Code_Point})[\u200c\u200d]`,
  String.raw`(?<=\p{Script=Han})[\ufe00-\ufe02\u{e0100}-\u{e011f}]`,
  String.raw`\u{1f3f4}(?:${["gbeng", "gbsct", "gbwls"].map(tags).join("|")})\u{e007f}`,
];
const HIDDEN = new RegExp(`(${SPELLING.join("|")})|${INVISIBLE.source}`, "gu");

/** The text with LF line ends, and without terminal escapes, controls, or invisible and bidi characters. */
export function printable(text: string): string {
  if (!/[^\n\t -~]/.test(text)) return text;
  return text
    .replace(/\p{Surrogate}/gu, "\ufffd")
    .replace(LINE_BREAK, "\n")
    .replace(TERMINAL_ESCAPE, "")
    .replace(HIDDEN, "$1");
}

export function oneLine(text: string): string {
  return printable(text)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ");
}
