import type { Pausable } from "../../base/pace.js";
import type { Agent } from "../../core/definition.js";
import type { Count } from "../../core/message.js";
import { CatalogueIndex } from "../../search/catalogue-index.js";
import type { Plan } from "../plan.js";
import { costOfAll, likeliest, Load, needsAnother, type Offer, type Request } from "./choose.js";

export interface SkillNeed extends Request {
  /** The skills that are in the window in full. */
  readonly active: ReadonlySet<string>;
  /** What the window before listed, where that binds this one. */
  readonly held?: readonly string[];
}

/** How the section is written. */
export interface SkillLines {
  readonly lead: string;
  lineOf(name: string): string;
  readonly count: Count;
}

const indexes = new WeakMap<Agent, CatalogueIndex>();

/** The likeliest offered skills within `budget.skillTokens`, best first. Nothing, where all of them fit. */
export function* listSkills(
  plan: Plan,
  need: SkillNeed,
  lines: SkillLines,
): Pausable<readonly string[] | undefined> {
  const { agent, version } = plan;
  if (!agent || plan.budget.skillTokens === Infinity) return undefined;
  const entryOf = (name: string) => ({
    name,
    description: version.definition.skills.get(name)?.description ?? "",
  });
  const index = indexes.get(agent) ?? (yield* CatalogueIndex.of(agent.offerSkills.map(entryOf)));
  indexes.set(agent, index);

  const names = new Set(agent.offerSkills.filter((name) => !need.active.has(name)));
  const offer: Offer = {
    index,
    without: need.active,
    names: () => names,
    *costOf(name) {
      yield;
      return lines.count(`${lines.lineOf(name)}\n`);
    },
  };
  const budget = plan.budget.skillTokens - lines.count(`${lines.lead}\n`);
  if ((yield* costOfAll(offer, budget)) <= budget) return undefined;

  const held = need.held?.filter((name) => names.has(name));
  const stays =
    held &&
    !(yield* needsAnother(offer, need.brief, held, budget)) &&
    (yield* new Load(offer).add(held, budget));
  return stays ? held : yield* likeliest(offer, need, new Load(offer), budget);
}
