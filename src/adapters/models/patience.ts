/**
 * Node's fetch gives up on five minutes of silence. A model may think for longer, so here only the step's
 * deadline ends the wait. TCP keep-alive still finds a connection that has died.
 */
export const patientFetch: typeof fetch = async (url, init) => {
  const { getGlobalDispatcher } = await import("undici");
  const dispatcher: object = getGlobalDispatcher().compose(
    (dispatch) => (request, handler) => dispatch({ ...request, headersTimeout: 0, bodyTimeout: 0 }, handler),
  );
  return fetch(url, Object.assign({}, init, { dispatcher }));
};

/** For the SDKs' own limit on the wait for a response. It is longer than any step. */
export const NO_TIMEOUT_MS = 60 * 60_000;
