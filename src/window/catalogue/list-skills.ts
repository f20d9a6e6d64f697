import type { Pausable } from "../../base/pace.js";
import type { Agent } from "../../core/definition.js";
import { SKILLS_LEAD, skillLine } from "../../core/instructions.js";
import type { ListedSkills } from "../../core/receipt.js";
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

const indexes = new WeakMap<Agent, CatalogueIndex>();

/** The likeliest offered skills within `budget.skillTokens`, best first. Nothing, where all of them fit. */
export function* listSkills(plan: Plan, need: SkillNeed, count: Count): Pausable<ListedSkills | undefined> {
  const {
    agent,
    version: { definition },
  } = plan;
  if (!agent || plan.budget.skillTokens === Infinity) return undefined;
  const entryOf = (name: string) => ({ name, description: definition.skills.get(name)?.description ?? "" });
  const index = indexes.get(agent) ?? (yield* CatalogueIndex.of(agent.offerSkills.map(entryOf)));
  indexes.set(agent, index);

  const names = new Set(agent.offerSkills.filter((name) => !need.active.has(name)));
  const offer: Offer = {
    index,
    without: need.active,
    names: () => names,
    *costOf(name) {
      yield;
      return count(`${skillLine(definition, name)}\n`);
    },
  };
  const budget = plan.budget.skillTokens - count(`${SKILLS_LEAD}\n`);
  if ((yield* costOfAll(offer, budget)) <= budget) return undefined;

  const held = need.held?.filter((name) => names.has(name));
  const load = new Load(offer);
  if (held && !(yield* needsAnother(offer, need, held, budget))) yield* load.add(held, budget);
  const likely = load.names.size > 0 ? [] : yield* likeliest(offer, need, load, budget);
  // No search finds a skill, so room that is left goes to those that matched nothing.
  yield* load.add(names, budget);
  return { total: names.size, listed: [...new Set([...likely, ...load.names])] };
}
