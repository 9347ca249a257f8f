import { setImmediate } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { STEP_DEADLINE_MS } from "../../src/engine/lease.ts";
import type { World } from "./scenarios.ts";

/** Makes every back-off move the clock instead of waiting for it. A step's deadline stays real. */
export function skipWaits({ clock }: World): void {
  const { sleep } = clock;
  clock.sleep = async (ms, signal) => {
    if (ms >= STEP_DEADLINE_MS) return sleep(ms, signal);
    await setImmediate(undefined, { signal });
    clock.skip(ms);
  };
}

/**
 * The clients give up on a silent server after some minutes, by timers of their own. This notes those
 * timers, and returns a function that makes them run out now. Shortening them would trip on a busy machine.
 */
export function watchTimeouts(): () => void {
  const real = { setTimeout, clearTimeout, timeout: AbortSignal.timeout };
  const pending = new Map<unknown, () => void>();
  Object.assign(globalThis, {
    setTimeout(callback: () => void, ms: number, ...rest: []) {
      const timer = real.setTimeout(callback, ms, ...rest);
      if (ms >= 60_000 && ms <= 300_000) pending.set(timer, callback);
      return timer;
    },
    clearTimeout(timer: NodeJS.Timeout) {
      pending.delete(timer);
      real.clearTimeout(timer);
    },
  });
  const signals: AbortController[] = [];
  AbortSignal.timeout = () => {
    const controller = new AbortController();
    // A stalled publication can be overtaken by a whole session's requests, but by no more.
    signals.splice(0, signals.push(controller) - 500);
    return controller.signal;
  };
  onTestFinished(() => {
    Object.assign(globalThis, { setTimeout: real.setTimeout, clearTimeout: real.clearTimeout });
    AbortSignal.timeout = real.timeout;
  });
  return () => {
    for (const controller of signals.splice(0))
      controller.abort(new DOMException("Timed out", "TimeoutError"));
    for (const [timer, callback] of pending) {
      real.clearTimeout(timer);
      callback();
    }
    pending.clear();
  };
}
