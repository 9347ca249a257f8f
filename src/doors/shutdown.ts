/** Aborts on SIGINT or SIGTERM, so that the runner can let go. A second of the same signal ends the process. */
export function shutdownSignal(): AbortSignal {
  const controller = new AbortController();
  const stop = (name: NodeJS.Signals): void => {
    controller.abort();
    // While git runs, execa listens too, and ends the process if it finds itself the only listener.
    setImmediate(() => process.off(name, stop));
  };
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, stop);
  return controller.signal;
}
