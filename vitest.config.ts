import { defineConfig } from "vitest/config";

/** Pure functions, and the loop on in-memory ports. */
const UNIT = [
  "test/{engine,protocols,plan}/**/*.test.ts",
  "test/text/!(plain|mermaid).test.ts",
  "test/config.test.ts",
  "test/adapters/prompt-data.test.ts",
  "test/context/exclude.test.ts",
  "test/context/ranking/{outline,scanner}.test.ts",
  "test/docs/reference.test.ts",
  "test/hosts/last-command.test.ts",
];

/** Whole stories through the built programs. */
const DOORS = [
  "test/{doors,cases}/**/*.test.ts",
  "test/{format-1,schemas}.test.ts",
  "test/docs/demo.test.ts",
  "test/text/mermaid.test.ts",
];

// A project does not inherit `--mode`, by which the fault matrix is asked for in full.
const tier = (mode: string, test: object) => ({ extends: true as const, mode, test });

export default defineConfig(({ mode }) => ({
  test: {
    // The default leaves a core free, which on two cores means one file at a time.
    maxWorkers: "100%",
    // The limit only catches a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      // Loading the source anew for each file would take longer than the tests.
      tier(mode, {
        name: "unit",
        include: UNIT,
        isolate: false,
        setupFiles: ["test/support/memory/sealed.ts"],
      }),
      // Adapters and hosts, with real git and stand-in servers. It takes the rest, so no file is left out.
      tier(mode, { name: "hosts", include: ["test/**/*.test.ts"], exclude: [...UNIT, ...DOORS] }),
      tier(mode, { name: "doors", include: DOORS }),
    ],
  },
}));
