/** Measures file ranking. docs/ranking.md has the method and the figures. */
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { execa } from "execa";
import { z } from "zod";
import { openGit } from "../src/adapters/git/git.ts";
import { repoAt } from "../src/adapters/git/repo.ts";
import { rankFiles } from "../src/context/ranking/index.ts";

const Case = z.object({
  id: z.string(),
  repo: z.string(),
  base: z.string(),
  request: z.string(),
  file: z.string(),
});
const FILE_BYTES = 8750;

const open = async (dir: string, commit: string) => repoAt(await openGit(dir), commit, () => false);

async function accuracy(casesFile: string, folder: string) {
  const lines = (await readFile(casesFile, "utf8")).trim().split("\n");
  const byRepo = new Map<string, number[]>();
  for (const { id, repo, base, request, file } of lines.map((line) => Case.parse(JSON.parse(line)))) {
    const { paths } = await rankFiles(await open(join(folder, repo), base), request);
    const place = paths.indexOf(file) + 1 || Infinity;
    if (place > 5)
      console.error(`${id}: ${file} is ${place === Infinity ? "not listed" : `number ${place}`}`);
    byRepo.set(repo, [...(byRepo.get(repo) ?? []), place]);
  }
  byRepo.set("all", [...byRepo.values()].flat());
  for (const [repo, places] of byRepo) {
    const counts = [1, 5, 10, 30].map(
      (top) => `top ${top}: ${places.filter((place) => place <= top).length}`,
    );
    console.log(`${repo}, ${places.length} cases, ${counts.join(", ")}`);
  }
}

/** Its rule for a source file is its own, so that a file which the ranking misjudges still counts as a miss. */
async function history(folder: string, repo: string, extension: string, count: string) {
  const git = [
    "log",
    "--no-merges",
    "--no-renames",
    "-3000",
    "--name-status",
    "--format=%x01%h%x00%P%x00%B%x00",
  ];
  const { stdout } = await execa("git", git, { cwd: join(folder, repo) });
  const cases = stdout.split("\x01").flatMap((commit) => {
    const [id, base, message = "", changes = ""] = commit.split("\0");
    const sources = changes
      .split("\n")
      .filter((line) => line.endsWith(`.${extension}`) && !/test/i.test(line));
    const [status, file] = sources[0]?.split("\t") ?? [];
    const request = message.replace(/^[\w-]+-by:.*$/gim, "").trim();
    const usable = sources.length === 1 && status === "M" && request.split(/\s+/).length >= 8;
    return usable ? [JSON.stringify({ id, repo, base, request, file })] : [];
  });
  console.log(cases.slice(0, Number(count)).join("\n"));
}

/** Seeded text in which, as in real code, a few words are common and most identifiers are rare. */
function inventor() {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const word = () =>
    [...`${Math.floor(50_000 ** random()) + 100}`].map((digit) => "tarenisolu"[+digit]).join("");
  const name = () => (random() < 0.5 ? word() : `${word()}_${word()}`);
  const sentence = () => Array.from({ length: 10 }, word).join(" ");
  const block = () =>
    `// ${sentence()}\nexport function ${name()}(${name()}) {\n  return ${name()}.${word()}(${name()}, 1);\n}\n\n`;
  return { word, sentence, block };
}

async function speed(files: string) {
  const dir = await mkdtemp(join(tmpdir(), "locate-"));
  const { word, sentence, block } = inventor();
  function* commit() {
    yield "commit refs/heads/main\ncommitter Bench <bench@example.com> 0 +0000\ndata 0\n";
    for (let index = 0; index < Number(files); index++) {
      let text = `import { ${word()} } from "./${word()}.ts";\n`;
      while (text.length < FILE_BYTES) text += block();
      yield `M 100644 inline src/part${index % 200}/${word()}_${index}.ts\ndata ${text.length}\n${text}\n`;
    }
  }
  try {
    await execa("git", ["init", "--bare", dir]);
    await execa("git", ["fast-import", "--quiet"], { cwd: dir, stdin: commit() });
    const request = Array.from({ length: 30 }, sentence).join("\n");
    // A process of its own, so that the peak is the ranking's and not the generator's.
    const self = [...process.execArgv, ...process.argv.slice(1, 2)];
    await execa(process.execPath, [...self, "time", dir, request], { stdio: "inherit" });
  } finally {
    await rm(dir, { recursive: true });
  }
}

async function time(dir: string, request: string) {
  const { stdout: head } = await execa("git", ["rev-list", "-1", "--all"], { cwd: dir });
  const start = performance.now();
  const repo = await open(dir, head);
  const { by } = await rankFiles(repo, request);
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  const entries = await repo.entries();
  const size = Math.round(entries.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6);
  const peak = Math.round((process.resourceUsage().maxRSS * 1024) / 1e6);
  console.log(`${entries.length} files, ${size} MB, by ${by}: ${seconds} s, peak ${peak} MB`);
}

const program = new Command("locate");
program
  .command("accuracy <cases.jsonl> <folder>", { isDefault: true })
  .description("count the cases whose file ranks high; each repository is at <folder>/<owner>/<name>")
  .action(accuracy);
program
  .command("history <folder> <owner/name> <extension> <count>")
  .description("print cases made from the latest commits that changed one source file")
  .action(history);
program.command("speed <files>").description("generate a repository and time its ranking").action(speed);
program
  .command("time <repository> <request>")
  .description("time one ranking, at the latest commit")
  .action(time);
await program.parseAsync();
