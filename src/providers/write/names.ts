import { createHash } from "node:crypto";
import { quote } from "../quote.js";
import type { RepairCode, Report } from "./report.js";

/** What a provider takes as an id or a name. */
export interface NameRule {
  readonly pattern: RegExp;
  readonly maxLength: number;
}

export const PLAIN_NAME: NameRule = { pattern: /^[\w-]+$/, maxLength: 64 };

const HASH_LENGTH = 10;
const MAPPED = new RegExp(`_h[0-9a-f]{${HASH_LENGTH}}$`);

export function shortHash(text: string): string {
  // UTF-8 would give every lone surrogate the same bytes.
  return createHash("sha256").update(text, "utf16le").digest("hex").slice(0, HASH_LENGTH);
}

export function withoutAccents(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "");
}

/**
 * The name itself where the rule allows, else a readable stem and a hash. It depends on nothing but the
 * name, so it is the same in every window. A name that already looks mapped is mapped too: left alone, it
 * could be what another name maps to.
 */
export function mapName(name: string, { pattern, maxLength }: NameRule): string {
  if (name.length <= maxLength && pattern.test(name) && !MAPPED.test(name)) return name;
  const suffix = `_h${shortHash(name)}`;
  const stem = withoutAccents(name.slice(0, maxLength))
    .replace(/[^\w-]+/g, "_")
    .replace(/^(?=[\d-])/, "_");
  return stem.slice(0, maxLength - suffix.length) + suffix;
}

/** `mapName`, with a repair where the name changes. */
export function rename(from: string, rule: NameRule, code: RepairCode, report: Report): string {
  const to = mapName(from, rule);
  if (to !== from)
    report(code, `${quote(from)} is sent as ${quote(to)}, which the provider takes.`, { from, to });
  return to;
}
