import { readFileSync } from "node:fs";

interface Manifest {
  version: string;
  repository: string | { url: string };
}

/** Our own package.json. Its `repository` is the one place that says where Plan Council lives. */
export const PACKAGE: Manifest = JSON.parse(
  readFileSync(new URL("../../package.json", import.meta.url), "utf8"),
);
