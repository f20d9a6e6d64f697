import { fingerprint } from "../../base/fingerprint.js";
import { stringifyExact } from "../../base/json.js";
import { paced, type Pausable } from "../../base/pace.js";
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

/** For catalogues that hold a request's own tools, and so may hold a user's text. */
export interface CatalogueCache {
  get(key: string): Indexed | undefined;
  set(key: string, indexed: Indexed, bytes: number): void;
}

const declared = new WeakMap<Agent, Promise<Indexed>>();

/** Nothing, where no tool is offered. It runs the app's conditions. */
export async function catalogueFor(
  plan: Plan,
  scope: Scope,
  request: ToolRequest,
  cache: CatalogueCache,
): Promise<Catalogue | undefined> {
  const { agent } = plan;
  const { tools: given = [], client } = request;
  const own = given
    .filter(({ offer }) => offer)
    .map((tool) => ({ spec: specOf(tool), title: tool.title, examples: tool.examples }));
  if (takesOnlyMessages(client)) return undefined;
  if (own.length > 0) return paced(within(await withOwn(plan, own, cache), plan, scope, request));
  if (!agent?.offerTools.length) return undefined;
  const indexing = declared.get(agent) ?? paced(indexOf(plan, []));
  declared.set(agent, indexing);
  return paced(within(await indexing, plan, scope, request));
}

async function withOwn(plan: Plan, own: readonly Tool[], cache: CatalogueCache): Promise<Indexed> {
  const json = stringifyExact([plan.version.version, plan.agentName, own]);
  const key = fingerprint(json);
  const known = cache.get(key);
  if (known) return known;
  const indexed = await paced(indexOf(plan, own));
  cache.set(key, indexed, indexed.index.bytes + 6 * json.length);
  return indexed;
}

function* within(
  { tools, index, conditions }: Indexed,
  { settings }: Plan,
  scope: Scope,
  { tools: given = [] }: ToolRequest,
): Pausable<Catalogue> {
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
  const offered = (agent?.offerTools ?? []).flatMap((name) => version.definition.tools.get(name) ?? []);
  const tools = new Map([...offered, ...own].map((tool) => [tool.spec.name, tool]));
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
