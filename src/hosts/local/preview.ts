import type { Caps } from "../models.ts";
import type { Runtime } from "../ports.ts";
import { type Preview, previewOf } from "../preview.ts";
import { whoAmI } from "./clone.ts";
import type { Start } from "./contract.ts";
import { readStart, titleOf } from "./request.ts";

export async function preview(
  dir: string,
  input: Start,
  runtime: Pick<Runtime, "report">,
  caps?: Caps,
): Promise<Preview> {
  const { git, config, id = "", text, base, seats } = await readStart(dir, input, runtime);
  const request = { id, by: await whoAmI(git), title: titleOf(text), text, base, seats, config };
  return previewOf(git, request, config, caps);
}
