import { isObject, type JsonObject } from "../base/json.js";
import type { Pausable } from "../base/pace.js";
import { fuse, keyOf, type Meaning, NO_MEANING } from "./meaning.js";
import { type Bm25, rarity, TermIndex } from "./term-index.js";
import { askedIn, queryTermsOf, termsOf } from "./terms.js";

/** A tool or a skill, as it is found. */
export interface Entry {
  readonly name: string;
  readonly description: string;
  readonly title?: string;
  readonly examples?: readonly string[];
  readonly inputSchema?: JsonObject;
}

export interface Match {
  readonly name: string;
  readonly score: number;
}

/** `github` for `github__create_issue`. */
export function serverOf(name: string): string | undefined {
  const end = name.indexOf("__");
  return end > 0 ? name.slice(0, end) : undefined;
}

/** What its vector is made of. */
export function textOf({ name, title = "", description, examples = [] }: Entry): string {
  return [
    `${name.replace(/[_-]+|(?<=[a-z])(?=[A-Z])/g, " ")} ${title}`.trim(),
    description,
    ...examples,
  ].join("\n");
}

const FIELDS: readonly (readonly [weight: number, textOf: (entry: Entry) => string])[] = [
  [2, ({ name, title = "" }) => `${name.slice(serverOf(name)?.length)} ${title}`],
  [1, ({ name }) => serverOf(name) ?? ""],
  [1, ({ description }) => description],
  [0.5, ({ examples = [] }) => examples.join("\n")],
  [0.3, ({ inputSchema }) => parametersOf(inputSchema)],
];
const CHARS_OF_A_FIELD = 4000;

// Each field is weighed against its own usual length, so that examples do not make a description look long.
const LENGTH_EFFECT = 0.5;
const CONSTANTS: Bm25 = { saturation: 2, lengthEffect: 0, floor: 0 };

// A task tends to use several tools of one server, and names only some of them.
const SHARE_OF_SERVER = 0.4;

export interface Query {
  readonly text: string;
  /** What was said before it, which counts for less. */
  readonly context?: string;
  readonly most: number;
  readonly meaning?: Meaning;
  /** Whether entries gain from the best match of their server, as they do unless given. */
  readonly byServer?: boolean;
  /** Entries that are not found, and have no effect on the others. */
  readonly without: ReadonlySet<string>;
}

/** Ranks a fixed list of entries by BM25 over weighted fields. */
export class CatalogueIndex {
  private readonly places: ReadonlyMap<string, number>;
  private readonly keys: readonly number[];
  /** For each entry, the place of one that stands for its server. */
  private readonly servers: Int32Array;

  private constructor(
    private readonly names: readonly string[],
    private readonly terms: TermIndex,
  ) {
    this.places = new Map(names.map((name, at) => [name, at]));
    this.keys = names.map(keyOf);
    const last = new Map(names.map((name, at) => [serverOf(name), at]));
    last.delete(undefined);
    this.servers = Int32Array.from(names, (name, at) => last.get(serverOf(name)) ?? at);
  }

  static *of(entries: readonly Entry[]): Pausable<CatalogueIndex> {
    const counts = entries.map(() => new Map<string, number>());
    for (const [weight, textOf] of FIELDS) {
      const fields: string[][] = [];
      for (const entry of entries) {
        fields.push(termsOf(withParts(textOf(entry).slice(0, CHARS_OF_A_FIELD))));
        yield;
      }
      const filled = fields.filter(({ length }) => length > 0);
      const usual = filled.reduce((sum, { length }) => sum + length, 0) / filled.length;
      for (const [at, count] of counts.entries()) {
        const terms = fields[at] ?? [];
        const each = weight / (1 - LENGTH_EFFECT + (LENGTH_EFFECT * terms.length) / usual);
        for (const term of terms) count.set(term, (count.get(term) ?? 0) + each);
        yield;
      }
    }
    const terms = new TermIndex();
    for (const count of counts) {
      terms.add(count);
      yield;
    }
    return new CatalogueIndex(
      entries.map(({ name }) => name),
      terms,
    );
  }

  get bytes(): number {
    return this.terms.bytes + 100 * this.names.length;
  }

  /** About the score of an entry whose description shares with a request one word that no other has. */
  get oneRareWord(): number {
    return rarity(1, this.names.length);
  }

  /** The best entries for a request, best first. */
  search({ text, context = "", most, without, meaning = NO_MEANING, byServer = true }: Query): Match[] {
    const among = new Uint8Array(this.names.length).fill(1);
    for (const name of without) among[this.places.get(name) ?? -1] = 0;
    const scores = this.scoresOf(text, among);
    fuse(scores, this.keys, meaning, this.oneRareWord, among);
    if (context !== "") {
      const earlier = this.scoresOf(context, among);
      // "Yes, do that" must follow the context, and a new subject must win over it however long it is.
      const share = Math.min(1, Math.max(highest(scores), this.oneRareWord) / 2 / highest(earlier));
      for (let at = 0; at < scores.length; at++) (scores[at] as number) += share * (earlier[at] as number);
    }
    if (byServer) this.favourServers(scores, among);
    return this.best(scores, most);
  }

  private scoresOf(text: string, among: Uint8Array): Float64Array {
    const terms = queryTermsOf(withParts(withKinds(askedIn(text))));
    return this.terms.match(new Map(terms.map((term) => [term, 1])), among, CONSTANTS).scores;
  }

  private favourServers(scores: Float64Array, among: Uint8Array): void {
    const { servers } = this;
    const best = new Float64Array(scores.length);
    for (let at = 0; at < scores.length; at++) {
      const server = servers[at] as number;
      best[server] = Math.max(best[server] as number, scores[at] as number);
    }
    for (let at = 0; at < scores.length; at++) {
      if (among[at]) (scores[at] as number) += SHARE_OF_SERVER * (best[servers[at] as number] as number);
    }
  }

  private best(scores: Float64Array, most: number): Match[] {
    const least = Math.max(Number.MIN_VALUE, scores.toSorted().at(-most) ?? 0);
    const matches: Match[] = [];
    for (let at = 0; at < scores.length; at++) {
      const score = scores[at] as number;
      if (score >= least) matches.push({ name: this.names[at] as string, score });
    }
    return matches.sort((a, b) => b.score - a.score || (a.name < b.name ? -1 : 1)).slice(0, most);
  }
}

function highest(scores: Float64Array): number {
  return scores.reduce((most, score) => Math.max(most, score), 0);
}

/** `getStockPrice` is found by its parts, and `GitHub` as a whole too. */
function withParts(text: string): string {
  return text.replaceAll("_", " ").replace(/\b[A-Za-z]{2,64}\b/g, (word) => {
    const split = word.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, " ");
    return split === word ? word : `${word} ${split}`;
  });
}

function parametersOf(schema: JsonObject | undefined): string {
  const lines = Object.entries(isObject(schema?.properties) ? schema.properties : {}).map(([name, field]) => {
    const { description, enum: choices } = isObject(field) ? field : ({} as JsonObject);
    const texts = [description, ...(Array.isArray(choices) ? choices.slice(0, 20) : [])];
    return `${name} ${texts
      .filter((text) => typeof text === "string")
      .join(" ")
      .slice(0, 200)}`;
  });
  return lines.join("\n");
}

/** A request gives a path or an address where a tool's description says what kind of thing it takes. */
function withKinds(text: string): string {
  const hasPath = /(?:^|[\s"'`(])(?:[~.]{0,2}\/|[A-Za-z]:\\)[^\s/]/.test(text);
  return `${text}${hasPath ? " file path" : ""}${/https?:\/\//.test(text) ? " url" : ""}`;
}
