import type { Registered } from "../../../schemas/app.js";
import type { Definition as DefinitionData } from "../../../schemas/definition.js";
import { Defect, defectAt, pointer } from "../../core/defect.js";
import type { Definition } from "../../core/definition.js";
import { stringifyExact, type JsonObject } from "../../base/json.js";
import type { Limits } from "../../core/limits.js";
import { notFound } from "../../core/not-found.js";
import type { Warning } from "../../core/receipt.js";
import {
  buildDefinition,
  bytesOfDefinition,
  compileDefinition,
  isVersion,
  warningsOf,
  type Code,
  type Compiled,
  type FindCode,
} from "../../definition/index.js";
import type { Store } from "../../store/store.js";
import { counterFor } from "../../tokens/counter.js";
import { countInSlices } from "../../tokens/in-slices.js";
import type { ModelRows } from "../../tokens/models.js";
import { Cache } from "../../base/cache.js";
import { readJson } from "../../request/read-json.js";
import { paced } from "../../base/pace.js";
import { mayTouch, type Call } from "../access.js";

export interface LoadedVersion {
  readonly app: string;
  readonly version: string;
  readonly definition: Definition;
  readonly data: JsonObject;
  readonly models: ModelRows;
  /** Worked out when first read. */
  readonly warnings: readonly Warning[];
}

type SizedVersion = LoadedVersion & { readonly bytes: number };

const CACHE_BYTES = 128 * 1024 * 1024;
/** How long a replica may go on using a label that another replica has moved. */
const LABEL_FRESH_MS = 500;
const APPS_COMPARED = 1000;
const NO_MODELS: ModelRows = {};

/** Registers definitions, and finds the compiled version that a label or a hash names. */
export class Versions {
  /** The apps that this process loads from a folder. */
  readonly served = new Set<string>();
  private readonly loaded = new Cache<SizedVersion | undefined>({
    maxBytes: CACHE_BYTES,
    // One that is larger than the cache takes most of it, rather than be read again for every turn.
    bytesOf: (version) => Math.min(version?.bytes ?? 0, 0.9 * CACHE_BYTES),
  });
  private readonly labels = new Cache<ReadonlyMap<string, string>>({
    maxBytes: 8 * 1024 * 1024,
    bytesOf: (labels) => [...labels.keys()].reduce((bytes, label) => bytes + 128 + 2 * label.length, 128),
    freshMs: LABEL_FRESH_MS,
  });
  /** The functions and zod schemas that were registered in this process, by marker and app. */
  private readonly code = new Map<string, Code>();

  constructor(
    private readonly store: Store,
    private readonly limits: Limits,
    private readonly now: () => number,
  ) {}

  async resolve(app: string, labelOrVersion = "live", call?: Call): Promise<LoadedVersion> {
    const version = isVersion(labelOrVersion) ? labelOrVersion : await this.labelled(app, labelOrVersion);
    const found = version && (await this.find(app, version));
    if (!found) throw await this.missing(app, labelOrVersion, call);
    return found;
  }

  /** Stores nothing. Content that is registered gives the registered version, in its first order. */
  async compile(app: string, input: unknown): Promise<LoadedVersion> {
    const { version, data, definition, warnings, code } = await this.check(app, input);
    const registered = code.size === 0 ? await this.find(app, version) : undefined;
    return registered ?? { app, version, definition, data, models: data.models ?? NO_MODELS, warnings };
  }

  async register(app: string, input: unknown, label = "live"): Promise<Registered> {
    checkLabel(label);
    const { version, json, data, warnings, code } = await this.check(app, input);
    // Another registration may have given one of these markers to other code in the meantime.
    const taken = ([marker, { value }]: [string, Code]): boolean =>
      (this.code.get(marker + app)?.value ?? value) !== value;
    if ([...code].some(taken)) return this.register(app, input, label);
    for (const [marker, loaded] of code) this.code.set(marker + app, loaded);

    await this.store.definitions.put({ app, version, json, createdAt: this.now() }, label);
    this.labels.delete(app);
    // A read that began before the write would not find it.
    if (!this.loaded.get(version + app)) this.loaded.delete(version + app);
    const stored = await this.find(app, version);
    return { app, version, warnings: [...warnings, ...reordered(data, stored?.data ?? data)] };
  }

  /** `version` may be another label, which releases what that points at. Answers the version. */
  async setLabel(app: string, label: string, version: string, basedOn?: string): Promise<string> {
    checkLabel(label);
    const target = isVersion(version) ? version : (await this.store.definitions.readLabels(app)).get(version);
    // After a conflict too, since the caller will read where the label points now.
    const forget = () => this.labels.delete(app);
    const set =
      target &&
      (await this.store.definitions.setLabel(app, label, target, this.now(), basedOn).finally(forget));
    if (!set) throw await this.missing(app, version);
    return target;
  }

  private check(app: string, input: unknown): Promise<Compiled> {
    const count = (text: string): Promise<number> => paced(countInSlices(counterFor().count, text));
    return compileDefinition(input, { limits: this.limits, count, code: this.codeOf(app) });
  }

  private codeOf(app: string): FindCode {
    return (marker) => this.code.get(marker + app);
  }

  /** A label is missing only by a read begun after the call: another replica may just have made it. */
  private async labelled(app: string, label: string): Promise<string | undefined> {
    const read = () => this.store.definitions.readLabels(app);
    return (await this.labels.load(app, read)).get(label) ?? (await this.labels.reload(app, read)).get(label);
  }

  private find(app: string, version: string): Promise<LoadedVersion | undefined> {
    return this.loaded.load(version + app, () => this.read(app, version));
  }

  private async read(app: string, version: string): Promise<SizedVersion | undefined> {
    const stored = await this.store.definitions.read(app, version);
    if (!stored) return undefined;
    const data = (await readJson(stored.json)) as DefinitionData;
    const options = { limits: this.limits, code: this.codeOf(app) };
    let warnings: readonly Warning[] | undefined;
    return {
      app,
      version,
      definition: buildDefinition(data, options),
      data,
      models: data.models ?? NO_MODELS,
      bytes: bytesOfDefinition(data, stored.json),
      get warnings() {
        return (warnings ??= warningsOf(data, options));
      },
    };
  }

  private async missing(app: string, wanted: string, call?: Call): Promise<Defect> {
    const labels = await this.store.definitions.readLabels(app);
    if (labels.size > 0) {
      const known = isVersion(wanted) ? new Set(labels.values()) : labels.keys();
      return notFound(isVersion(wanted) ? "version" : "label", wanted, known);
    }
    const { detail, facts } = await unknownApp(this.store, app, call);
    return new Defect("not-found", `${detail} Register one with PUT /apps/{app}, or serve a folder.`, facts);
  }
}

/** It names the nearest apps only to a caller who may know of them. */
export async function unknownApp({ definitions }: Store, app: string, call?: Call): Promise<Defect> {
  const known = mayTouch(call) ? (await definitions.listApps({ limit: APPS_COMPARED })).items : [];
  return notFound("app", app, known);
}

function checkLabel(label: string): void {
  if (!isVersion(label)) return;
  throw defectAt("request-invalid", "/label", "This label would be taken for a version. Choose another.");
}

function reordered(given: DefinitionData, stored: DefinitionData): Warning[] {
  return Object.entries(given.tools ?? {})
    .filter(
      ([name, tool]) =>
        stringifyExact(tool.inputSchema) !== stringifyExact(stored.tools?.[name]?.inputSchema),
    )
    .map(([name]) => ({
      code: "order-kept",
      path: pointer("tools", name, "inputSchema"),
      message:
        "This version exists with these keys in another order, which is kept. Change any text to reorder them.",
    }));
}
