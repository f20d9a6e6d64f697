import { Defect } from "../core/defect.js";
import type { Tool } from "../core/definition.js";
import type { Shown } from "../core/exchange.js";
import type { JsonObject } from "../base/json.js";
import type { Prices } from "../core/ledger.js";
import type { Message, ToolSpec } from "../core/message.js";
import type { Model } from "../core/model.js";
import type { Repair } from "../core/receipt.js";
import type { Shape } from "../core/settings.js";
import { providerFor } from "../providers/index.js";
import type { Provider, WriteOptions, Written } from "../providers/provider.js";
import { attachmentTokens } from "../tokens/attachments.js";
import { counterFor } from "../tokens/counter.js";
import { weigherFor } from "../tokens/weigh.js";
import { fingerprint } from "../base/fingerprint.js";

export interface WrittenMessages extends Omit<Written, "items"> {
  /** In the provider's shape, or in our own where there is no provider. */
  readonly items: readonly (JsonObject | Message)[];
}

/** Writes and prices messages and tools for one format and model, under one version's tool views. */
export class Writer {
  /** Absent where the caller takes our own message shape. */
  readonly provider?: Provider;
  readonly prices: Prices;
  /** Differs between writers whose prompts no provider would cache as one. */
  readonly print: string;
  /** Whose framing is counted. */
  private readonly meter: Provider;

  constructor(
    /** Names this writer in caches. */
    readonly key: string,
    readonly model: Model,
    readonly shape: Shape,
    readonly tools: ReadonlyMap<string, Tool>,
    private readonly hasTools: boolean,
  ) {
    const { format } = shape;
    this.provider = format === undefined || format === "messages" ? undefined : providerFor(format);
    this.meter = this.provider ?? providerFor(model.format);
    this.prices = {
      count: counterFor(model.tokenizer).count,
      weigh: weigherFor(model),
      system: (weight) => this.meter.countSystem(weight, model),
      context: (weight) => this.meter.countContext(weight, model),
    };
    this.print = fingerprint(JSON.stringify([format, model.name]));
  }

  write(shown: readonly Shown[], current: boolean, context?: string): WrittenMessages {
    const messages = shown.map(({ message }) => message);
    if (!this.provider || messages.length === 0) return { items: messages, repairs: [] };
    const written = this.provider.writeMessages(messages, this.options(current, context, shown[0]?.seq));
    if (written.repairs.length === 0) return written;
    const withSeq = (repair: Repair): Repair =>
      repair.seq === undefined ? repair : { ...repair, seq: (shown[repair.seq] ?? shown.at(-1))?.seq };
    return { ...written, repairs: written.repairs.map(withSeq) };
  }

  /** What messages cost. `written` saves writing them again. */
  cost(shown: readonly Shown[], current: boolean, written?: WrittenMessages): number {
    if (shown.length === 0) return 0;
    const { model, meter, prices } = this;
    const attachments = shown.flatMap(({ message }) => message.attachments ?? []);

    if (!this.provider) {
      // The body is not ours to write, so an attachment that this framing cannot express is no reason to refuse.
      const bare = shown.map(({ message: { attachments: _attachments, ...message } }) => message);
      const text = meter.countMessages(
        meter.writeMessages(bare, this.options(current)).items,
        model,
        prices.weigh,
      );
      return attachments.reduce(
        (sum, attachment) => sum + attachmentTokens(attachment, model, prices.weigh),
        text,
      );
    }
    const { items, omitted } = written ?? this.write(shown, current);
    const estimated = meter.countMessages(items as readonly JsonObject[], model, prices.weigh);
    const stated = attachments.filter(
      (attachment) => attachment.tokens !== undefined && !omitted?.includes(attachment),
    );
    return Math.max(
      0,
      stated.reduce(
        (sum, a) => sum + attachmentTokens(a, model, prices.weigh) - model.mediaTokens(a, prices.weigh),
        estimated,
      ),
    );
  }

  /** The tools in the provider's shape, and what they cost with the request's fixed framing. */
  writeTools(specs: readonly ToolSpec[]): Written & { readonly frame: number } {
    const { model, meter, provider, prices } = this;
    const written = provider?.writeTools(specs, model) ?? { items: [], repairs: [] };
    const counted = provider ? written.items : specs.flatMap((spec) => this.toolToCount(spec));
    return { ...written, frame: meter.countFrame(counted, model, prices.weigh) };
  }

  markCache(item: JsonObject | Message): JsonObject | Message {
    return this.provider?.markCache(item as JsonObject, this.model) ?? item;
  }

  private toolToCount(spec: ToolSpec): readonly JsonObject[] {
    try {
      return this.meter.writeTools([spec], this.model).items;
    } catch (error) {
      if (!(error instanceof Defect)) throw error;
      const description = `${spec.description} ${JSON.stringify(spec.inputSchema)}`;
      return this.meter.writeTools([{ ...spec, description, inputSchema: { type: "object" } }], this.model)
        .items;
    }
  }

  private options(current: boolean, context?: string, firstSeq?: number): WriteOptions {
    return { model: this.model, hasTools: this.hasTools, current, context, firstSeq };
  }
}
