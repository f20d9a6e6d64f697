import { LRUCache } from "lru-cache";
import { figure } from "../core/defect.js";
import type { OwnRules } from "../core/body-rules.js";
import type { Model, Tokenizer } from "../core/model.js";
import type { Warning } from "../core/receipt.js";
import type { ProviderFormat } from "../core/settings.js";
import { GPT, UNKNOWN, type Changes, type Family } from "./families.js";
import { priceMedia } from "./media.js";
import { MODEL_TABLE } from "./model-table.js";
import { MODEL_WINDOWS } from "./model-windows.js";

/** An app's own account of a model. */
export interface ModelRow extends OwnRules {
  readonly format?: ProviderFormat;
  readonly tokenizer?: Tokenizer;
  readonly textRatio?: number;
  readonly margin?: { readonly ratio?: number; readonly tokens?: number };
  readonly prices?: Model["prices"];
}

/** By name. A name that ends in `*` stands for all that start so. */
export type ModelRows = Readonly<Record<string, ModelRow>>;

const NO_ROWS: ModelRows = {};
const NO_MODEL: Family = { ...GPT, margin: { ratio: 1, tokens: 0 } };

const MODEL_BYTES = 1024;
const CACHED_BYTES = 256 * MODEL_BYTES;
const caches = new WeakMap<ModelRows, LRUCache<string, Model>>();

/** The model of this name, reached through `format`: by the app's rows, then the table, else a guess. */
export function findModel(
  name: string | undefined,
  rows: ModelRows = NO_ROWS,
  format?: ProviderFormat,
): Model {
  let cache = caches.get(rows);
  if (!cache) {
    cache = new LRUCache({
      maxSize: CACHED_BYTES,
      sizeCalculation: (_, key) => MODEL_BYTES + 2 * key.length,
    });
    caches.set(rows, cache);
  }
  const key = name === undefined ? `${format}` : `${format} ${name}`;
  let model = cache.get(key);
  // The name goes into a body, where providers refuse half of a surrogate pair.
  if (!model) cache.set(key, (model = describe(name?.toWellFormed(), rows, format)));
  return model;
}

export function modelWarnings(model: Model): Warning[] {
  if (model.known) return [];
  const message =
    `Model "${model.name}" is not known, so its counts are cautious and its window is taken as ` +
    `${figure(model.contextTokens)} tokens. Describe it under "models" in the definition; ` +
    `"like" there must name a built-in model.`;
  return [{ code: "model-unknown", message }];
}

function describe(name: string | undefined, rows: ModelRows, asked: ProviderFormat | undefined): Model {
  if (name === undefined)
    return toModel({ ...NO_MODEL, format: asked ?? NO_MODEL.format }, { words: "", known: true });

  const row = rowFor(name, rows);
  const words = wordsOf(row?.like ?? name);
  const { family, known } = lookUp(words, asked ?? row?.format);
  const described: Family = {
    ...family,
    contextTokens: row?.contextTokens ?? MODEL_WINDOWS.get(windowKey(words)) ?? family.contextTokens,
    inputTokens: row?.contextTokens === undefined ? family.inputTokens : undefined,
    prices: row?.prices,
    tokenizer: row?.tokenizer ?? family.tokenizer,
    textRatio: row?.textRatio ?? family.textRatio,
    margin: {
      ...(row?.margin?.tokens === undefined ? family.margin : { tokens: row.margin.tokens }),
      ratio: row?.margin?.ratio ?? family.margin.ratio,
    },
  };
  // A `like` that names nothing is likely a slip, and prices say nothing of a window: both keep the warning.
  const isDescribed = row !== undefined && row.like === undefined && Object.keys(row).join() !== "prices";
  return toModel(described, {
    name,
    words,
    row,
    known: known || isDescribed,
  });
}

/** The row of this very name, else that of the longest prefix. */
function rowFor(name: string, rows: ModelRows): ModelRow | undefined {
  if (Object.hasOwn(rows, name)) return rows[name];
  const prefixes = Object.keys(rows).filter((key) => key.endsWith("*") && name.startsWith(key.slice(0, -1)));
  const [longest] = prefixes.sort((a, b) => b.length - a.length);
  return longest === undefined ? undefined : rows[longest];
}

const MATCHERS = MODEL_TABLE.map((row) => ({ row, pattern: new RegExp(`(?:^|-)(?:${row.match.source})`) }));

export function lookUp(words: string, asked: ProviderFormat | undefined): { family: Family; known: boolean } {
  const row = MATCHERS.find(({ pattern }) => pattern.test(words))?.row;
  if (!row) return { family: { ...UNKNOWN, format: asked ?? UNKNOWN.format }, known: false };
  const { match: _match, family: base, guess, ...changes } = row;
  const format = asked ?? base.format;
  const family = change(change({ ...base, format }, changes), (row.through ?? base.through)?.[format] ?? {});
  return guess ? { family: { ...family, margin: UNKNOWN.margin }, known: false } : { family, known: true };
}

/** Drops what is only an address (a path, an ARN) or the owner's own words (the end of a fine-tune's name). */
export function wordsOf(name: string): string {
  const last = name.slice(name.lastIndexOf("/") + 1).toLowerCase();
  const base = last.startsWith("ft:") ? (last.split(":")[1] ?? "") : last;
  return base.replace(/[^a-z0-9]+/g, "-");
}

/** A model has the same window in each of Bedrock's regions. */
export function windowKey(words: string): string {
  return words.replace(/^(global|regional|us|us-gov|eu|apac|au|jp|ca)-/, "");
}

/** The most that input and output can be together, where so much is kept for output. */
export function windowOf(
  { contextTokens, inputTokens = Infinity }: Model,
  outputTokens: number,
  asked = contextTokens,
): number {
  return Math.min(asked, inputTokens + outputTokens);
}

function change(family: Family, { framing, image, ...figures }: Changes): Family {
  const media = { ...family.media, image: image ?? family.media.image };
  return { ...family, ...figures, framing: { ...family.framing, ...framing }, media };
}

function toModel(
  { media, through: _through, ...family }: Family,
  identity: Pick<Model, "name" | "words" | "row" | "known">,
): Model {
  return {
    ...identity,
    ...family,
    mediaTokens: (attachment, count) =>
      priceMedia(attachment, media, (text) => Math.round(count(text) * family.textRatio)),
  };
}
