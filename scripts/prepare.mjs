// Builds the package when npm asks, which may be before the compiler is installed: hence plain JavaScript.
//
// For a global install from git, npm prepares its temporary clone with a second install that is global too
// (npm/cli#8440). That one installs no compiler, and puts a link to the clone where the package is to go.
// Both are mended here. And since package.json bundles a dependency, npm unpacks no other until we are done.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { basename, join } from "node:path";

const { npm_config_global, npm_config_location, npm_package_name } = process.env;
const isGlobal = npm_config_global === "true" || npm_config_location === "global";
const HERE = "--prefix=. --global=false --location=project";

if (isGlobal && !existsSync("node_modules/typescript"))
  execSync(`npm ci ${HERE} --include=dev --ignore-scripts --no-audit --no-fund`, { stdio: "inherit" });
execSync(`npm run build ${HERE}`, { stdio: "inherit" });

if (isGlobal && basename(process.cwd()).startsWith("git-clone")) {
  const place = join(execSync("npm root --global", { encoding: "utf8" }).trim(), npm_package_name);
  if (existsSync(place) && realpathSync(place) === process.cwd()) {
    rmSync(place);
    mkdirSync(place);
  }
}
