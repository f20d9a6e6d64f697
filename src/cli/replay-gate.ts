import { InvalidArgumentError } from "commander";
import type { ReplayItem } from "../../schemas/replay.js";
import { figure } from "../core/defect.js";
import { counted } from "./terminal.js";

/** How much any one turn may grow. */
export interface Growth {
  readonly amount: number;
  readonly unit: "tokens" | "percent";
}

export interface Gate {
  readonly maxGrowth?: Growth;
  readonly failOnCuts?: boolean;
}

export function parseGrowth(text: string): Growth {
  const match = /^(?:(\d+)|(\d+(?:\.\d+)?)%)$/.exec(text.trim());
  if (!match)
    throw new InvalidArgumentError("Give a number of tokens, such as 200, or a percentage, such as 5%.");
  return match[1]
    ? { amount: Number(match[1]), unit: "tokens" }
    : { amount: Number(match[2]), unit: "percent" };
}

/** Why the candidate may not pass. Empty where it may. */
export function findFailures(items: readonly ReplayItem[], { maxGrowth, failOnCuts }: Gate): string[] {
  const failures: string[] = [];
  const failIf = (fails: (item: ReplayItem) => boolean, what: string): void => {
    const { length } = items.filter(fails);
    if (length > 0) failures.push(`${counted(length, "turn")} would ${what}.`);
  };
  failIf(({ outcome }) => outcome === "refused", "be refused");
  if (maxGrowth)
    failIf((item) => outgrows(item, maxGrowth), `grow by more than ${describeGrowth(maxGrowth)}`);
  if (failOnCuts) failIf(({ newlyCut }) => newlyCut.length > 0, "be cut further");
  return failures;
}

function outgrows({ tokenDelta = 0, beforeTokens }: ReplayItem, { amount, unit }: Growth): boolean {
  return unit === "tokens" ? tokenDelta > amount : tokenDelta * 100 > amount * beforeTokens;
}

function describeGrowth({ amount, unit }: Growth): string {
  return unit === "tokens" ? `${figure(amount)} tokens` : `${amount}%`;
}
