import { Defect } from "../core/defect.js";

export const AGAIN = Symbol("again");

const ATTEMPTS = 10;

/** Runs a use case until its write is not overtaken by another. Each attempt reads the store afresh. */
export async function untilWritten<Result>(attempt: () => Promise<Result | typeof AGAIN>): Promise<Result> {
  for (let tries = 0; tries < ATTEMPTS; tries++) {
    const result = await attempt();
    if (result !== AGAIN) return result;
  }
  throw new Defect(
    "overloaded",
    "Other requests kept changing this session or subject. Nothing was stored: try again.",
  );
}
