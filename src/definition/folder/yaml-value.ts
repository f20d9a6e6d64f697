import { isAlias, isMap, isScalar, isSeq, type Node, type Scalar, visit, type YAMLMap } from "yaml";
import type { Document } from "yaml";
import { figure, pointer } from "../../core/defect.js";
import { isObject, parseExact } from "../../base/json.js";
import type { Findings } from "../../base/findings.js";
import type { Place } from "./place.js";
import { holdsText } from "./text-fields.js";

export interface YamlSource {
  readonly document: Document;
  readonly text: string;
  /** The pointer at which the value will sit in the definition. */
  readonly base: string;
  /** In JSON a value's type is never in doubt, so it is left alone. */
  readonly isJson: boolean;
  readonly maxDepth: number;
  placeOf(offset: number): Place;
}

export interface Located {
  readonly value: unknown;
  /** By JSON Pointer, relative to the value. */
  readonly places: ReadonlyMap<string, Place>;
}

// What aliases may add to a file: values, plus one for every hundred characters of text.
const ALIAS_ALLOWANCE = 100_000;

class Abandoned extends Error {}

/** Turns a parsed YAML document into JSON, and notes the line of each value. Nothing after a fault. */
export function readValue(source: YamlSource, findings: Findings<Place>): Located | undefined {
  const reader = new ValueReader(source, findings);
  try {
    const value = reader.read(source.document.contents, { path: "", depth: 0, aliased: false });
    return reader.faulty ? undefined : { value, places: reader.places };
  } catch (error) {
    if (error instanceof Abandoned) return undefined;
    throw error;
  }
}

interface Position {
  readonly path: string;
  readonly depth: number;
  /** Reached through an alias. */
  readonly aliased: boolean;
  readonly ofStringSchema?: boolean;
}

class ValueReader {
  readonly places = new Map<string, Place>();
  faulty = false;
  private readonly targets = new Map<Node, Node | undefined>();
  private allowance = ALIAS_ALLOWANCE;

  constructor(
    private readonly source: YamlSource,
    private readonly findings: Findings<Place>,
  ) {
    // The library searches the whole document for each alias. One pass finds them all.
    const anchors = new Map<string, Node>();
    visit(source.document, {
      Node: (_, node) => {
        if (isAlias(node)) this.targets.set(node, anchors.get(node.source));
        else if (node.anchor) anchors.set(node.anchor, node);
      },
    });
  }

  read(node: unknown, at: Position): unknown {
    if (!isAlias(node) && !isScalar(node) && !isMap(node) && !isSeq(node)) return null;
    this.checkSize(node, at);
    if (!this.places.has(at.path)) this.places.set(at.path, this.placeOf(node));
    if (isScalar(node)) return this.readScalar(node, at);
    if (isMap(node)) return this.readMap(node, at);
    const depth = at.depth + 1;
    if (isSeq(node))
      return node.items.map((item, i) => this.read(item, { ...at, depth, path: `${at.path}/${i}` }));
    const target = this.targets.get(node);
    if (target) return this.read(target, { ...at, aliased: true });
    return this.fault(node, `No anchor is named "${node.source}". Put text that starts with * in quotes.`);
  }

  private checkSize(node: Node, { aliased, depth }: Position): void {
    if (aliased) this.allowance -= 1 + (isScalar(node) ? (node.source?.length ?? 0) / 100 : 0);
    if (this.allowance < 0) {
      this.fault(node, `Aliases repeat this into over ${figure(ALIAS_ALLOWANCE)} values. Use fewer.`);
    } else if (depth > this.source.maxDepth) {
      const cause = aliased ? "An alias here may contain itself." : "Flatten it.";
      this.fault(node, `This is nested over ${this.source.maxDepth} deep. ${cause}`);
    } else return;
    throw new Abandoned();
  }

  private readMap(map: YAMLMap, at: Position): unknown {
    const members = new Map<string, unknown>();
    const keys = new Map<string, Place>();
    const inner = { ...at, depth: at.depth + 1, ofStringSchema: map.get("type") === "string" };
    for (const { key, value } of map.items) {
      if (!isScalar(key)) {
        return this.fault(map, 'A key must be text. If this is a template, put it in quotes: "{{ … }}".');
      }
      const name = typeof key.value === "string" ? key.value : (key.source ?? "");
      const first = keys.get(name);
      if (key.type === "PLAIN" && /^\s/.test(name)) {
        this.fault(key, "This line is indented with a no-break space, which YAML takes as text. Use spaces.");
      } else if (name === "<<" && key.type === "PLAIN") this.merge(value, members, inner);
      else if (first) this.fault(key, `"${name}" is given twice, here and on line ${first.line}. Keep one.`);
      else {
        const path = at.path + pointer(name);
        if (map.flow && value === null && !at.aliased) {
          this.warn(key, `"${name}" is read as a key. Inside { }, text with a comma needs quotes.`);
        }
        keys.set(name, this.placeOf(key));
        if (!at.aliased || !this.places.has(path)) this.places.set(path, this.placeOf(key));
        members.set(name, this.read(value, { ...inner, path }));
      }
    }
    // Unlike assignment, this keeps a key named __proto__.
    return Object.fromEntries(members);
  }

  /** `<<: *other`. A map's own keys win over merged ones, and earlier merges over later. */
  private merge(node: unknown, members: Map<string, unknown>, at: Position): void {
    for (const item of isSeq(node) ? node.items : [node]) {
      const merged = this.read(item, at);
      if (!isObject(merged)) this.fault(item as Node | null, "<< merges maps only, as in <<: *shared.");
      else for (const [key, value] of Object.entries(merged)) if (!members.has(key)) members.set(key, value);
    }
  }

  private readScalar(node: Scalar, at: Position): unknown {
    const { value, source: typed = "" } = node;
    if (typeof value === "string") {
      if (node.type === "PLAIN" && !at.aliased) this.warnOfLostTail(node);
      return value;
    }
    const inDoubt = !this.source.isJson && !node.tag && typed !== "";
    if (inDoubt && holdsText(this.source.base + at.path, value, at.ofStringSchema ?? false)) return typed;
    if (value === null || typeof value === "boolean") return value;
    if (typeof value !== "bigint" && typeof value !== "number") return typed;

    if (!at.aliased && /^[-+]?0\d/.test(typed)) {
      this.warn(node, `${typed} is read as the number ${value}. Quote it if it is text.`);
    }
    if (typeof value === "bigint") return parseExact(String(value));
    if (!/\d/.test(typed)) return this.fault(node, `JSON has no number ${typed}. Quote it if it is text.`);
    // YAML also writes +1, .5, 1. and 01.5.
    const [, sign, whole, fraction, exponent] = /^\+?(-?)0*(\d*)\.?(\d*)(.*)$/.exec(typed) ?? [];
    return parseExact(`${sign}${whole || 0}${fraction && `.${fraction}`}${exponent}`);
  }

  /** `Quote ticket #12` is valid YAML for `Quote ticket`. */
  private warnOfLostTail(node: Scalar): void {
    const end = node.range?.[1] ?? 0;
    const tail = /^ (#[^\s#][^\n]{0,30})/.exec(this.source.text.slice(end, end + 40))?.[1];
    if (tail === undefined) return;
    this.findings.warn(
      this.source.placeOf(end),
      `YAML takes "${tail}" as a comment and leaves it out. Put the whole value in quotes to keep it.`,
    );
  }

  private placeOf(node: Node | null): Place {
    return this.source.placeOf(node?.range?.[0] ?? 0);
  }

  private warn(node: Node, message: string): void {
    this.findings.warn(this.placeOf(node), message);
  }

  private fault(node: Node | null, message: string): null {
    this.faulty = true;
    this.findings.fault(this.placeOf(node), message);
    return null;
  }
}
