import { Defect, figure } from "./defect.js";
import type { Section } from "./section.js";

/** The `sections` that must be in the window do not fit beside the tools and the turn. */
export interface Overflow {
  /** A raw count. */
  readonly needed: number;
  readonly sections: readonly Section[];
}

export interface OverflowFacts {
  readonly agent?: string;
  readonly contextTokens: number;
  readonly outputTokens: number;
  /** With calibration, the margin of an estimate and the reserve. */
  readonly neededTokens: number;
  readonly parts: readonly { readonly id: string; readonly tokens: number }[];
  readonly atStep: boolean;
}

const PARTS_NAMED = 5;

export function windowOverflow(facts: OverflowFacts): Defect {
  const { agent, contextTokens, outputTokens, neededTokens, atStep } = facts;
  const limitTokens = Math.max(0, contextTokens - outputTokens);
  const largest = facts.parts
    .filter(({ tokens }) => tokens > 0)
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, PARTS_NAMED);

  const who = atStep ? "This step" : agent === undefined ? "This turn" : `Agent ${JSON.stringify(agent)}`;
  const advice = atStep
    ? "These messages were not stored. Sections are frozen once a turn opens, so send the messages with finish, " +
      "and open the next turn with a larger budget.reserveTokens."
    : "Raise budget.contextTokens, lower budget.outputTokens or shorten the largest.";
  const why =
    limitTokens === 0
      ? `the window of ${figure(contextTokens)} has no room: budget.outputTokens keeps ${figure(outputTokens)} ` +
        "for the answer, and has a default where it is not given. Set it lower, or raise budget.contextTokens."
      : `the limit is ${figure(limitTokens)} (${figure(contextTokens)} less ${figure(outputTokens)} for output). ` +
        `Largest: ${largest.map(({ id, tokens }) => `${id} ${figure(tokens)}`).join(", ")}. ${advice}`;
  const detail = `${who} needs ${figure(neededTokens)} tokens but ${why}`;
  return new Defect("window-overflow", detail, { neededTokens, limitTokens, largest });
}
