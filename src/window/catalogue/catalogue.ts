import { Cache } from "../../base/cache.js";
import { fingerprint } from "../../base/fingerprint.js";
import { stringifyExact } from "../../base/json.js";
import type { Pausable } from "../../base/pace.js";
import { takesOnlyMessages } from "../../core/client.js";
import type { Agent, Scope, Tool } from "../../core/definition.js";
import { specOf, type ToolRequest } from "../../core/tools.js";
import { CatalogueIndex } from "../../search/catalogue-index.js";
import type { Plan } from "../plan.js";

/** The tools that a turn could load. */
export interface Catalogue {
  readonly tools: ReadonlyMap<string, Tool>;
  /** Those of `tools` that the scope rules out, or whose name a fixed tool has. They are never loaded, found or named. */
  readonly ruledOut: ReadonlySet<string>;
  readonly total: number;
  readonly index: CatalogueIndex;
}

interface Indexed extends Pick<Catalogue, "tools" | "index"> {
  /** The names of the tools that have each condition. */
  readonly conditions: ReadonlyMap<NonNullable<Tool["when"]>, readonly string[]>;
}

const indexes = new Cache<Indexed>({ maxBytes: 64 * 1024 * 1024 });
const ids = new WeakMap<Agent, number>();
let agentsSeen = 0;

/** Nothing, where no tool is offered. It runs the app's conditions. */
export function* catalogueFor(
  plan: Plan,
  scope: Scope,
  { tools: given = [], client }: ToolRequest,
): Pausable<Catalogue | undefined> {
  const { agent, settings } = plan;
  const own = given
    .filter(({ offer }) => offer)
    .map((tool) => ({ spec: specOf(tool), title: tool.title, examples: tool.examples }));
  if ((own.length === 0 && !agent?.offerTools.length) || takesOnlyMessages(client)) return undefined;
  if (agent && !ids.has(agent)) ids.set(agent, ++agentsSeen);
  const ownJson = stringifyExact(own);
  const key = `${agent && ids.get(agent)} ${fingerprint(ownJson)}`;
  let indexed = indexes.get(key);
  if (!indexed) {
    indexed = yield* indexOf(plan, own);
    indexes.set(key, indexed, indexed.index.bytes + 6 * ownJson.length);
  }
  const { tools, index, conditions } = indexed;
  const fixed = [
    ...given.filter(({ offer }) => !offer).map(({ name }) => name),
    ...(settings.builtins ?? []),
  ];
  const ruledOut = new Set(fixed.filter((name) => tools.has(name)));
  for (const [holds, names] of conditions) {
    if (!holds(scope)) for (const name of names) ruledOut.add(name);
    yield;
  }
  return { tools, ruledOut, total: tools.size - ruledOut.size, index };
}

function* indexOf({ agent, version }: Plan, own: readonly Tool[]): Pausable<Indexed> {
  const declared = (agent?.offerTools ?? []).flatMap((name) => version.definition.tools.get(name) ?? []);
  const tools = new Map([...declared, ...own].map((tool) => [tool.spec.name, tool]));
  const conditions = new Map<NonNullable<Tool["when"]>, string[]>();
  for (const [name, { when }] of tools) {
    if (when) (conditions.get(when) ?? conditions.set(when, []).get(when))?.push(name);
  }
  const entries = Array.from(tools.values(), ({ spec, title, examples }) => ({ ...spec, title, examples }));
  return { tools, conditions, index: yield* CatalogueIndex.of(entries) };
}

export function offers({ tools, ruledOut }: Catalogue, name: string): boolean {
  return tools.has(name) && !ruledOut.has(name);
}
