import type { Pausable } from "../../base/pace.js";
import { isOverflow } from "../../core/fit.js";
import type { Message } from "../../core/message.js";
import type { LoadedTools } from "../../core/receipt.js";
import type { OfferedTools } from "../../core/tools.js";
import { rulesOf } from "../../providers/rules/index.js";
import { isWhole, type TurnInputs } from "../inputs.js";
import type { PreparedMessages } from "../prepare/stage.js";
import type { Renderer } from "../render/renderer.js";
import type { Catalogue } from "./catalogue.js";
import { FIND_TOOLS } from "./find-tools.js";
import { loadTools, type ToolNeed, type ToolRoom } from "./load-tools.js";

const EXCHANGES_OF_CONTEXT = 2;

/** The latest exchanges, where they help to choose. They are read if need be, so that no cache decides. */
export async function latestMessages({
  catalogue,
  plan,
  conversation,
  step,
}: TurnInputs): Promise<Message[]> {
  const chooses = step === undefined && (catalogue || plan.budget.skillTokens < Infinity);
  if (!chooses || plan.memoryWindow === 0) return [];
  const latest = () => conversation.exchanges.slice(-EXCHANGES_OF_CONTEXT).filter(isWhole);
  const isShort = () =>
    latest().length < EXCHANGES_OF_CONTEXT &&
    (conversation.exchanges[0]?.firstSeq ?? conversation.length + 1) > 1;
  for (let tokens = 2000; isShort() && conversation.readEarlier; tokens *= 2)
    await conversation.readEarlier(tokens);
  return latest().flatMap(({ messages }) => messages);
}

/** Chooses one window's tools from its catalogue. */
export class Loading {
  private readonly need: ToolNeed;
  private readonly room: ToolRoom;

  /** `free` is what the fixed tools and the required parts leave. The loaded tools may take half. */
  constructor(
    private readonly inputs: TurnInputs,
    private readonly catalogue: Catalogue,
    private readonly fixed: OfferedTools,
    { renderer, free, latest }: { renderer: Renderer; free: number; latest: readonly Message[] },
  ) {
    const { plan, brief = "", meaning, loop, chosenBefore: held } = inputs;
    const others = [...fixed.declared, ...fixed.added];
    const isStep = inputs.step !== undefined;
    const { toolTokens } = plan.budget;
    const most =
      (rulesOf(plan.model).maxTools ?? Infinity) - others.length - (plan.body.providerTools?.length ?? 0);
    this.room = { renderer, budget: toolTokens, spare: free / 2, most, others, isStep };
    this.need = {
      brief,
      meaning,
      past: latest,
      history: latest,
      loop: loop.messages,
      held: isStep || held?.toolTokens === toolTokens ? held?.tools : undefined,
      yieldsToBrief: !isStep && !plan.settings.builtins?.includes(FIND_TOOLS),
      chosen: plan.body.toolChoice?.name,
    };
  }

  /** The choice before it is known which history the window keeps. */
  first(): Pausable<readonly string[]> {
    return loadTools(this.catalogue, this.need, this.room);
  }

  /** Another choice, where the history that fits beside the first calls other tools, or has been evicted. */
  *second(
    first: readonly string[],
    { stage, past, turn }: PreparedMessages,
  ): Pausable<readonly string[] | undefined> {
    if (this.room.isStep || past.length === 0) return undefined;
    const { plan, fromSeq = 1 } = this.inputs;
    const fitted = plan.layout.fit({ ...stage.candidates, past, turn: turn.cost }, stage.waiting);
    if (isOverflow(fitted)) return undefined;
    const isEvicted = (fitted.kept[0]?.firstSeq ?? past.length + 1) > fromSeq;
    const history = fitted.kept.flatMap(({ messages }) => messages);
    const need = { ...this.need, history, held: isEvicted ? undefined : this.need.held };
    const names = yield* loadTools(this.catalogue, need, this.room);
    return differ(names, first) ? names : undefined;
  }

  /** The fixed tools, then these. */
  toolsWith(names: readonly string[]): OfferedTools {
    const loaded = names.flatMap((name) => this.catalogue.tools.get(name)?.spec ?? []);
    return { ...this.fixed, added: [...this.fixed.added, ...loaded] };
  }

  receiptOf(loaded: readonly string[]): LoadedTools {
    const before = this.inputs.chosenBefore?.tools;
    return { total: this.catalogue.total, loaded, changed: (before && differ(loaded, before)) || undefined };
  }
}

function differ(a: readonly string[], b: readonly string[]): boolean {
  return a.length !== b.length || a.some((name, at) => name !== b[at]);
}
