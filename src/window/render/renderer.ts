import { Cache } from "../../base/cache.js";
import type { Pausable } from "../../base/pace.js";
import type { OfferedTools } from "../../core/tools.js";
import { countAhead, priceInSlices } from "../../tokens/in-slices.js";
import type { Plan, Version } from "../plan.js";
import type { CacheTtl } from "../../core/body-settings.js";
import { Defect } from "../../core/defect.js";
import type { Tool } from "../../core/definition.js";
import type { Shown } from "../../core/exchange.js";
import type { JsonObject } from "../../base/json.js";
import type { Prices } from "../../core/ledger.js";
import { type Message, type ToolSpec, withoutTime } from "../../core/message.js";
import type { Model } from "../../core/model.js";
import type { Repair } from "../../core/receipt.js";
import type { Shape } from "../../core/settings.js";
import { providerFor } from "../../providers/index.js";
import type {
  Provider,
  ToolPath,
  WriteOptions,
  Written,
  WrittenSettings,
  WrittenTools,
} from "../../providers/provider.js";
import { rulesOf } from "../../providers/rules/index.js";
import { attachmentTokens } from "../../tokens/attachments.js";
import { counterFor } from "../../tokens/counter.js";
import { weigherFor } from "../../tokens/weigh.js";
import { fingerprint } from "../../base/fingerprint.js";

export interface WrittenMessages extends Omit<Written, "items"> {
  /** In the provider's shape, or in our own where there is no provider. */
  readonly items: readonly (JsonObject | Message)[];
}

/** Where a run of messages stands: in the past, at the `opening` of the turn's own exchange, or later in it. */
export type Position = "past" | "opening" | "round";

// A round is written after this, as it would be after the rounds before it. It is then taken off again.
const LEAD: Message = { role: "user", content: "." };

// Settings are priced in a body that holds no messages.
const BARE_BODY = { system: "a", messages: [], outputTokens: 4096 };

/** Writes and prices messages and tools for one format and model, under one version's tool views. */
export class Renderer {
  /** Absent where the caller takes our own message shape. */
  readonly provider?: Provider;
  readonly prices: Prices;
  /** The provider, where its thinking is signed over the prompt before it, and so goes stale when that changes. */
  readonly signer?: Provider;
  readonly unseenCalls?: boolean;
  /** Differs between renderers whose prompts no provider would cache as one. */
  readonly print: string;
  /** Whose framing is counted. */
  private readonly meter: Provider;

  constructor(
    /** Names this renderer in caches. */
    readonly key: string,
    readonly model: Model,
    readonly shape: Shape,
    readonly tools: ReadonlyMap<string, Tool>,
    readonly hasTools: boolean,
    private readonly cacheTtl?: CacheTtl,
  ) {
    const { format } = shape;
    this.provider = format === undefined || format === "messages" ? undefined : providerFor(format);
    this.meter = this.provider ?? providerFor(model.format);
    this.signer = rulesOf(model).thinkingBound ? this.provider : undefined;
    this.unseenCalls = rulesOf(model).unseenCalls;
    const weigh = weigherFor(model);
    this.prices = {
      count: counterFor(model.tokenizer).count,
      weigh,
      countAhead: (text) => countAhead(weigh, text),
      system: (weight) => this.meter.countSystem(weight, model),
      context: (weight) => this.meter.countContext(weight, model),
    };
    this.print = fingerprint(JSON.stringify([format, model.name]));
  }

  write(shown: readonly Shown[], position: Position, context?: string): WrittenMessages {
    const messages = shown.map(({ message }) => withoutTime(message));
    if (!this.provider || messages.length === 0) return { items: messages, repairs: [] };
    const lead = position === "round" ? [LEAD] : [];
    const written = this.provider.writeMessages(
      [...lead, ...messages],
      this.options(position, context, shown[0]?.seq),
    );
    const withSeq = (repair: Repair): Repair =>
      repair.seq === undefined
        ? repair
        : { ...repair, seq: (shown[repair.seq - lead.length] ?? shown.at(-1))?.seq };
    if (lead.length === 0 && written.repairs.length === 0) return written;
    return { ...written, items: written.items.slice(lead.length), repairs: written.repairs.map(withSeq) };
  }

  /** What messages cost. `written` saves writing them again. */
  *price(shown: readonly Shown[], position: Position, written?: WrittenMessages): Pausable<number> {
    if (shown.length === 0) return 0;
    const { model, meter, provider, prices } = this;
    const attachments = shown
      .filter(({ message }) => message.attachments)
      .flatMap(({ message }) => message.attachments ?? []);
    const write = (messages: readonly Message[]): Written =>
      meter.writeMessages(messages, this.options(position));
    const lead = position === "round" ? [LEAD] : [];
    const leadItems = lead.length > 0 ? write(lead).items : [];
    // Without a provider the body is not ours to write, so an attachment that the framing cannot express is no
    // reason to refuse: it is priced apart.
    const bare = (): Message[] =>
      shown.map(({ message: { attachments: _attachments, ...message } }) => message);
    const { items, omitted } = provider
      ? (written ?? this.write(shown, position))
      : write([...lead, ...bare()]);
    const all = (provider ? [...leadItems, ...items] : items) as readonly JsonObject[];
    const apart = attachments.filter(
      (each) => !provider || (each.tokens !== undefined && !omitted?.includes(each)),
    );
    return yield* priceInSlices(prices.weigh, (weigh) => {
      let tokens = meter.countMessages(all, model, weigh) - meter.countMessages(leadItems, model, weigh);
      for (const each of apart)
        tokens += attachmentTokens(each, model, weigh) - (provider ? model.mediaTokens(each, weigh) : 0);
      return Math.max(0, tokens);
    });
  }

  /** The tools in the provider's shape, and what they cost with the settings and the request's fixed framing. */
  *writeTools(
    specs: readonly ToolSpec[],
    pathOf?: ToolPath,
    settings?: WrittenSettings,
  ): Pausable<WrittenTools & { readonly frame: number }> {
    const { model, meter, provider, prices } = this;
    const written = provider?.writeTools(specs, model, pathOf) ?? { items: [], repairs: [], warnings: [] };
    const tools = provider ? written.items : specs.flatMap((spec) => this.toolToCount(spec));
    const bare = provider?.writeBody({ ...BARE_BODY, model, tools, settings });
    yield;
    const frame = yield* priceInSlices(prices.weigh, (weigh) =>
      bare
        ? meter.countRequest(bare, model, weigh) - prices.system(weigh(BARE_BODY.system))
        : meter.countFrame(tools, model, weigh),
    );
    return {
      ...written,
      frame,
      warnings: [...written.warnings, ...(bare ? meter.uncounted(bare, model) : [])],
    };
  }

  /** A run's items with a cache mark on one of them. */
  markCache(items: WrittenMessages["items"]): WrittenMessages["items"] {
    return this.provider?.markCache(items as readonly JsonObject[], this.model, this.cacheTtl) ?? items;
  }

  private toolToCount({ strict: _strict, ...spec }: ToolSpec): readonly JsonObject[] {
    try {
      return this.meter.writeTools([spec], this.model).items;
    } catch (error) {
      if (!(error instanceof Defect)) throw error;
      const description = `${spec.description} ${JSON.stringify(spec.inputSchema)}`;
      return this.meter.writeTools([{ ...spec, description, inputSchema: { type: "object" } }], this.model)
        .items;
    }
  }

  private options(position: Position, context?: string, firstSeq?: number): WriteOptions {
    return { model: this.model, hasTools: this.hasTools, current: position !== "past", context, firstSeq };
  }
}

const RENDERERS_OF_A_VERSION = 64;
const renderers = new WeakMap<Version, Cache<Renderer>>();
let made = 0;

/** The same renderer for the same plan, since exchanges and tools remember their renderings by it. */
export function rendererFor(
  { version, target, model }: Plan,
  tools: OfferedTools,
  settings?: WrittenSettings,
): Renderer {
  const { format, layout, conversation } = target;
  const { hasTools = tools.declared.length + tools.added.length > 0, cacheTtl } = settings ?? {};
  let cache = renderers.get(version);
  if (!cache) renderers.set(version, (cache = new Cache({ maxBytes: RENDERERS_OF_A_VERSION * 1000 })));
  const key = `${format} ${conversation} ${hasTools} ${cacheTtl} ${JSON.stringify(model.row?.body)} ${model.name ?? ""} ${layout}`;
  let renderer = cache.get(key);
  if (!renderer) {
    renderer = new Renderer(
      String(++made),
      model,
      { format, layout, conversation },
      version.definition.tools,
      hasTools,
      cacheTtl,
    );
    cache.set(key, renderer, 800);
  }
  return renderer;
}
