import { Defect, figure } from "./defect.js";

export interface Part {
  readonly id: string;
  readonly tokens: number;
}

/** What must be in the window does not fit. All figures are raw counts. */
export interface Overflow {
  readonly needed: number;
  readonly parts: readonly Part[];
}

export interface OverflowFacts {
  readonly agent?: string;
  readonly contextTokens: number;
  readonly outputTokens: number;
  readonly rawTokens: number;
  /** The same with calibration and the margin of an estimate, and without the reserve. */
  readonly neededTokens: number;
  readonly reserveTokens: number;
  readonly parts: readonly Part[];
  readonly atStep: boolean;
}

const PARTS_NAMED = 5;

export function windowOverflow(facts: OverflowFacts): Defect {
  const { agent, contextTokens, outputTokens, reserveTokens, atStep } = facts;
  const neededTokens = facts.neededTokens + reserveTokens;
  const limitTokens = contextTokens - outputTokens;
  const largest = [
    ...facts.parts,
    { id: "margin", tokens: facts.neededTokens - facts.rawTokens },
    { id: "reserve", tokens: reserveTokens },
  ]
    .filter(({ tokens }) => tokens > 0)
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, PARTS_NAMED);

  const who = atStep ? "This step" : agent === undefined ? "This turn" : `Agent ${JSON.stringify(agent)}`;
  const advice = atStep
    ? "These messages were not stored. Sections are frozen once a turn opens, so send the messages with finish, " +
      "and open the next turn with a larger budget.reserveTokens."
    : "Raise budget.contextTokens, lower budget.outputTokens or shorten the largest.";
  return new Defect(
    "window-overflow",
    `${who} needs ${figure(neededTokens)} tokens but the limit is ${figure(limitTokens)} ` +
      `(${figure(contextTokens)} less ${figure(outputTokens)} for output). ` +
      `Largest: ${largest.map(({ id, tokens }) => `${id} ${figure(tokens)}`).join(", ")}. ${advice}`,
    { neededTokens, limitTokens, largest },
  );
}
