import { hash } from "node:crypto";
import type { JsonObject } from "../../base/json.js";
import { markerOf } from "./marker.js";

export type CodeKind = "sectionsFrom" | "text" | "render" | "when" | "view" | "schema";

/** A function or a zod schema from a TypeScript definition. */
export interface Code {
  readonly kind: CodeKind;
  readonly value: unknown;
  /** For a zod schema: the JSON Schema that stands for it. */
  readonly schema?: JsonObject;
}

/** Finds the code behind a marker. */
export type FindCode = (marker: string) => Code | undefined;

/** The code that came with one definition, over that which its app already has. */
export class LoadedCode {
  readonly added = new Map<string, Code>();

  constructor(private readonly earlier?: FindCode) {}

  readonly find: FindCode = (marker) => this.added.get(marker) ?? this.earlier?.(marker);

  /**
   * Names code by its place and its source. Closures with one source can hold different values, so a second
   * one for the same place gets a name of its own, and versions that use the first go on as they were.
   */
  add(code: Code, path: string, source: string): string {
    for (let copy = 0; ; copy++) {
      const marker = markerOf(hash("sha256", JSON.stringify([path, source, copy])));
      const taken = this.find(marker);
      if (taken && taken.value !== code.value) continue;
      this.added.set(marker, code);
      return marker;
    }
  }
}
