// A stored piece can say what it was rendered from and what it costs. A process that has not seen its session then
// takes it as it is, and neither writes, counts nor hashes those messages.
import { fingerprint } from "../../base/fingerprint.js";
import { rulesOf } from "../../providers/rules/index.js";
import type { Renderer } from "./renderer.js";

/** Raise it with any change to how messages are written or counted. The model's own figures need no such step. */
export const RENDERING_REVISION = 1;

export interface Measures {
  readonly cost: number;
  /** For a transcript: its real tokens. */
  readonly tokens: number;
  readonly print: string;
}

export interface StoredRendering extends Measures {
  readonly ref: string;
  readonly json: string;
}

/** By `originKey`. */
export type StoredRenderings = ReadonlyMap<string, StoredRendering>;

const prints = new WeakMap<Renderer, string>();

/** The same in every process for the same messages, at the same place, rendered in the same way. */
export function originKey(renderer: Renderer, firstSeq: number, messagesPrint: string): string {
  let print = prints.get(renderer);
  if (print === undefined) {
    const { shape, hasTools, model } = renderer;
    const way = [RENDERING_REVISION, shape.format, shape.conversation, hasTools, model, rulesOf(model)];
    prints.set(renderer, (print = fingerprint(JSON.stringify(way))));
  }
  return print + messagesPrint + firstSeq;
}

export function writeOrigin(key: string, { cost, tokens, print }: Measures): string {
  return `${key} ${cost} ${tokens} ${print}`;
}

export function readOrigin(ref: string, json: string, origin: string): [key: string, StoredRendering] {
  const [key = "", cost, tokens, print = ""] = origin.split(" ");
  return [key, { ref, json, cost: Number(cost), tokens: Number(tokens), print }];
}
