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
  /** The most that `contextTokens` could be. */
  readonly modelTokens: number;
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
  const why =
    limitTokens === 0
      ? `the window of ${figure(contextTokens)} has no room: budget.outputTokens keeps ${figure(outputTokens)} ` +
        "for the answer, and has a default where it is not given. Set it lower, or raise budget.contextTokens."
      : `the limit is ${figure(limitTokens)} (${figure(contextTokens)} less ${figure(outputTokens)} for output). ` +
        `Largest: ${largest.map(({ id, tokens }) => `${id} ${figure(tokens)}`).join(", ")}. ${adviceFor(facts, largest[0]?.id)}`;
  const detail = `${who} needs ${figure(neededTokens)} tokens but ${why}`;
  return new Defect("window-overflow", detail, { neededTokens, limitTokens, largest });
}

const TO_SHRINK: Readonly<Record<string, string>> = {
  tools: "offer fewer tools, or list them in offerTools so that only the likely ones are loaded",
  user: "shorten the brief and its attachments, or send long text as documents, which can give way",
  loop: "send fewer calls in one step",
  reserve: "lower budget.reserveTokens",
  "skills.catalog": "set budget.skillTokens",
};

/** Only what could make this very window fit. */
function adviceFor(facts: OverflowFacts, largest = ""): string {
  const { contextTokens, outputTokens, modelTokens, neededTokens, atStep } = facts;
  const wanted = neededTokens + outputTokens;
  const raise = `raise budget.contextTokens to ${figure(wanted)}${atStep ? " in a new turn" : ""}`;
  const ways = [wanted <= modelTokens ? raise : "use a model with a larger window"];
  if (!atStep && neededTokens < contextTokens)
    ways.push(`lower budget.outputTokens to ${figure(contextTokens - neededTokens)}`);
  if (!atStep || largest === "loop")
    ways.push(Object.hasOwn(TO_SHRINK, largest) ? `${TO_SHRINK[largest]}` : "shorten the largest");
  const advice = `To make it fit, ${ways.join("; or ")}.`;
  return atStep
    ? `All that can give way has. These messages were not stored; finish can still store them. ${advice}`
    : advice;
}
