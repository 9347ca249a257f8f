// Writes the Action as a release carries it: a folder that a runner starts as it is, with nothing to install.
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "vite";
import { parseDocument } from "yaml";

/** Two folders deep, as the modules are that find the templates and package.json beside the source. */
const CODE = "dist/action";

const [given] = process.argv.slice(2);
const dir = resolve(process.env.INIT_CWD ?? ".", given ?? "");
if (!given || (existsSync(dir) && readdirSync(dir).length > 0)) {
  console.error("Name a new or empty folder: npm run build:action -- DIR");
  process.exit(2);
}

await build({
  configFile: false,
  logLevel: "warn",
  ssr: { noExternal: true },
  build: {
    ssr: "src/doors/action/main.ts",
    target: "node24",
    outDir: dir,
    emptyOutDir: false,
    license: { fileName: "THIRD-PARTY-LICENSES.md" },
    rolldownOptions: {
      output: { entryFileNames: `${CODE}/main.js`, chunkFileNames: `${CODE}/[name]-[hash].js` },
    },
  },
});

const action = parseDocument(readFileSync("action.yml", "utf8"));
action.set("runs", { using: "node24", main: `${CODE}/main.js` });
for (const output of Object.keys(action.toJS().outputs)) action.deleteIn(["outputs", output, "value"]);
writeFileSync(join(dir, "action.yml"), action.toString({ lineWidth: 0 }));

const { name, version, license, type, repository } = JSON.parse(readFileSync("package.json", "utf8"));
const manifest = { name, version, license, type, repository, private: true };
writeFileSync(join(dir, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);

for (const path of ["templates", "LICENSE"])
  cpSync(path, join(dir, path), { recursive: true, filter: (source) => !source.endsWith(".d.ts") });
