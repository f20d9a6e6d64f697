import type { Sums } from "../contract/usage.js";
import type { Layouts } from "../sql/layout.js";

export interface UsageTables {
  untallied: { turn_id: string; changes: number };
  tallies: { turn_id: string; revision: number; json: string };
  brief_words: { turn_id: string; words: string };
  calls: { turn_id: string; id: string; json: string };
  feedback: {
    turn_id: string;
    entry: string;
    name: string;
    value: number;
    comment: string | null;
    created_at: number;
  };
  usage_totals: TotalRow;
}

/** The sums of one cell over the `span` milliseconds from `start`. `cell` is a hash of the four names. */
export interface TotalRow extends Sums {
  app: string;
  span: number;
  start: number;
  cell: string;
  agent: string | null;
  model: string | null;
  version: string;
  feedback: string | null;
}

const of = { turns: "turn_id" } as const;

export const USAGE_LAYOUTS: Layouts<UsageTables> = {
  // These two hold no user's text, and outlive their turn until it has been taken out of the totals.
  untallied: { key: ["turn_id"] },
  tallies: { key: ["turn_id"] },
  brief_words: { key: ["turn_id"], of },
  calls: { key: ["turn_id", "id"], of },
  feedback: { key: ["turn_id", "entry"], of },
  usage_totals: { key: ["app", "span", "start", "cell"] },
};
