import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ACTION } from "../support/doors.ts";
import { tempDir } from "../support/repos.ts";

const buildAction = (dir: string) =>
  execa("npm", ["run", "-s", "build:action", "--", dir], { reject: false });

test("the released Action has the same inputs and outputs, its licences, and no other Action or App code", async () => {
  const dir = tempDir();
  expect(await buildAction(dir)).toMatchObject({ exitCode: 0, stderr: "" });
  const read = (path: string) => readFileSync(join(dir, path), "utf8");
  const { runs, inputs, outputs } = parse(read("action.yml"));
  expect(runs).toEqual({ using: "node24", main: "dist/action/main.js" });
  expect(inputs).toEqual(ACTION.inputs);
  expect(Object.keys(outputs)).toEqual(Object.keys(ACTION.outputs));
  expect(Object.values(outputs).flatMap(Object.keys)).not.toContain("value");

  const licences = read("THIRD-PARTY-LICENSES.md");
  expect(licences).toMatch(/^## zod - .*\n\nMIT License/m);
  expect(licences).not.toMatch(/^## (probot|bullmq|ioredis|pino|prom-client|commander) /m);
  const code = readdirSync(join(dir, "dist/action")).map((file) => read(`dist/action/${file}`));
  expect(code.filter((text) => text.includes("src/doors/app/") || text.includes(process.cwd()))).toEqual([]);
});

test("it is not built into a folder that holds anything", async () => {
  const dir = tempDir();
  writeFileSync(join(dir, "mine"), "");
  expect(await buildAction(dir)).toMatchObject({ exitCode: 2 });
  expect(readdirSync(dir)).toEqual(["mine"]);
});

test("the composite Action pins what it uses, and gives the job its own Node back", async () => {
  const { steps } = ACTION.runs;
  expect(steps.flatMap(({ uses }) => uses ?? [])).toEqual([expect.stringMatching(/@[\da-f]{40}$/)]);

  const temp = tempDir();
  const env = { RUNNER_TEMP: temp, GITHUB_OUTPUT: join(temp, "output"), GITHUB_PATH: join(temp, "path") };
  const bash = (script: string, more = {}) =>
    execa("bash", ["-eo", "pipefail", "-c", script], { env: { ...env, ...more } });
  await bash(steps.at(0).run);
  await bash(steps.at(-1).run, {
    LINKS: readFileSync(env.GITHUB_OUTPUT, "utf8").trim().replace("links=", ""),
  });
  const first = readFileSync(env.GITHUB_PATH, "utf8").trim();
  expect((await execa(join(first, "node"), ["-p", "process.execPath"])).stdout).toBe(process.execPath);
  expect(existsSync(join(first, "npm"))).toBe(true);
});
