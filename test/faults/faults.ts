import type { Outcome } from "../support/github/http/intercept.ts";
import type { Answer } from "../support/model/index.ts";

export interface Fault {
  name: string;
  /** How GitHub answers, over its API or git. `proceed` lets the request take effect. */
  github(proceed: () => Promise<Outcome>, request: { graphql: boolean; now: Date }): Promise<Outcome>;
  model: Answer;
  /** A read has no effect to come before or after. */
  needsEffect?: boolean;
  /**
   * What follows the first answer. `stall`: the client's patience runs out. `outage`: every later try fails
   * too. `death`: nothing more that the runner does arrives. After the last two, a person has to step in.
   */
  sequel?: "stall" | "outage" | "death";
}

const BAD_GATEWAY = { status: 502, body: { message: "Server Error" } };
const MODEL_ERROR = { error: { status: 500, type: "api_error", message: "Internal server error" } };

/** What a dead runner is told. It retries none of it, so it ends at once. */
export const SILENCE = {
  github: { status: 401, body: { message: "The runner is dead" } },
  model: { error: { status: 401, type: "authentication_error", message: "The runner is dead" } },
};

const afterEffect = (outcome: Outcome) => (proceed: () => Promise<Outcome>) => proceed().then(() => outcome);

const halfway = (how: "cut" | "stall") => async (proceed: () => Promise<Outcome>) => {
  const answer = await proceed();
  return answer === "drop" ? answer : { ...answer, halfway: how };
};

function rateLimit({ graphql, now }: { graphql: boolean; now: Date }) {
  if (!graphql) {
    const message = "You have exceeded a secondary rate limit.";
    return { status: 403, headers: { "retry-after": "30" }, body: { message } };
  }
  const reset = String(Math.ceil(now.getTime() / 1_000) + 30);
  return {
    status: 200,
    headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset },
    body: { errors: [{ type: "RATE_LIMITED", message: "API rate limit exceeded" }] },
  };
}

export const FAULTS: Fault[] = [
  { name: "a 5xx before it takes effect", github: async () => BAD_GATEWAY, model: MODEL_ERROR },
  {
    name: "a 5xx after it took effect",
    github: afterEffect(BAD_GATEWAY),
    model: { fault: "error-event" },
    needsEffect: true,
  },
  {
    name: "a rate limit",
    github: async (_, request) => rateLimit(request),
    model: {
      error: {
        status: 429,
        type: "rate_limit_error",
        message: "Slow down",
        headers: { "retry-after": "30" },
      },
    },
  },
  { name: "a dropped connection", github: afterEffect("drop"), model: { fault: "drop" } },
  { name: "an answer that breaks off", github: halfway("cut"), model: { fault: "early-close" } },
  { name: "an answer that stalls", github: halfway("stall"), model: { fault: "stall" }, sequel: "stall" },
  { name: "a 5xx on every try", github: async () => BAD_GATEWAY, model: MODEL_ERROR, sequel: "outage" },
  { name: "a killed runner", github: afterEffect(SILENCE.github), model: SILENCE.model, sequel: "death" },
];
