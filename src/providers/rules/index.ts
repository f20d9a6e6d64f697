import { type BodyRules, type OwnRules, TRAITS } from "../../core/body-rules.js";
import type { Model } from "../../core/model.js";
import { RULES_TABLE, USUAL_RULES } from "./table.js";

const ROWS = RULES_TABLE.map(({ through, match, name, unknown, ...rules }) => {
  const words = match && new RegExp(`(?:^|-)(?:${match.source})`);
  const appliesTo = (model: Model): boolean =>
    (through?.includes(model.format) ?? true) &&
    (words?.test(model.words.slice(0, 256)) ?? true) &&
    (!name || [model.name, model.row?.like].some((each) => each && name.test(each))) &&
    (!unknown || !model.known || model.name === undefined);
  return { appliesTo, rules };
});

const found = new WeakMap<Model, BodyRules>();

/** What this model takes through its format: the table's rows, then the definition's. */
export function rulesOf(model: Model): BodyRules {
  let rules = found.get(model);
  if (!rules) {
    const layers = ROWS.filter(({ appliesTo }) => appliesTo(model)).map((row) => row.rules);
    const traits = model.format === "gemini" || model.format === "bedrock" ? model.row?.traits : undefined;
    rules = [...layers, traits && rulesFrom(traits), model.row?.body].reduce<BodyRules>(
      (under, layer) => ({ ...under, ...layer }),
      USUAL_RULES,
    );
    found.set(model, rules);
  }
  return rules;
}

function rulesFrom(traits: NonNullable<OwnRules["traits"]>): Partial<BodyRules> {
  const stated = new Set<string>(traits);
  return Object.fromEntries(Object.entries(TRAITS).map(([trait, rule]) => [rule, stated.has(trait)]));
}
