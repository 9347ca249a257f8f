import { usage as council } from "./council/usage.ts";
import { usage as planning } from "./planning/usage.ts";
import type { Usage } from "./protocol.ts";

export const USAGES: readonly Usage[] = [planning, council];
