import type { Probot } from "probot";
import { z } from "zod";
import { isWorthQueueing } from "../../hosts/github/app.ts";
import { appEventsOf } from "../../hosts/github/app-events.ts";
import type { Queue } from "./jobs.ts";
import type { Metrics } from "./metrics.ts";

const Installed = z.object({ installation: z.object({ id: z.int() }) });

/** Probot answers GitHub when this handler returns, so it only queues, and asks GitHub nothing. */
export function queueDeliveries(
  probot: Probot,
  queue: Queue,
  metrics: Metrics,
  self: () => string | undefined,
): void {
  probot.onAny(async ({ name, payload }) => {
    const installation = Installed.safeParse(payload).data?.installation.id;
    let outcome = "ignored";
    if (installation !== undefined) {
      for (const task of appEventsOf(name, payload, self()).filter(isWorthQueueing)) {
        await queue.add({ installation, task });
        outcome = "queued";
      }
    }
    metrics.deliveries.inc({ event: name, outcome });
  });
}
