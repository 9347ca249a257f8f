import type { Interceptor } from "./intercept.ts";

/** An hourly allowance that is used up until `resetMs`. REST and GraphQL each have their own. */
export function usedUp(apis: ("rest" | "graphql")[], resetMs: number, now: () => Date): Interceptor {
  return ({ path }) => {
    const api = path === "/graphql" ? "graphql" : "rest";
    if (!apis.includes(api) || now().getTime() >= resetMs) return undefined;
    const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.ceil(resetMs / 1_000)) };
    const message = "API rate limit exceeded for installation ID 1.";
    return api === "rest"
      ? { status: 403, headers, body: { message } }
      : { status: 200, headers, body: { errors: [{ type: "RATE_LIMITED", message }] } };
  };
}
