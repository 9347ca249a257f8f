import { STEP_DEADLINE_MS } from "../../../src/engine/lease.ts";

/** Back-off passes at once, and is listed in `waits`. A step's deadline comes only by `skip`. */
export function memoryClock() {
  let time = Date.parse("2026-01-01T12:00:00Z");
  const sleepers = new Set<{ until: number; wake(): void }>();
  const waits: number[] = [];

  function skip(ms: number) {
    time += ms;
    for (const sleeper of sleepers) if (sleeper.until <= time && sleepers.delete(sleeper)) sleeper.wake();
  }

  function sleep(ms: number, signal: AbortSignal) {
    return new Promise<void>((wake, reject) => {
      signal.throwIfAborted();
      const sleeper = { until: time + ms, wake };
      sleepers.add(sleeper);
      signal.addEventListener("abort", () => sleepers.delete(sleeper) && reject(signal.reason));
      if (ms >= STEP_DEADLINE_MS) return;
      setImmediate(() => {
        if (!sleepers.has(sleeper)) return;
        waits.push(ms);
        skip(sleeper.until - time);
      });
    });
  }

  return { now: () => new Date(time), sleep, skip, waits };
}
