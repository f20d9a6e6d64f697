import { createHash } from "node:crypto";
import type { BodyRules } from "../../core/body-rules.js";
import { quote } from "../quote.js";
import type { RepairCode, Report } from "./report.js";

/** What a provider takes as an id or a name. */
export interface NameRule {
  readonly pattern: RegExp;
  readonly maxLength: number;
  /** Whether a name that it refuses becomes a bare hash of the greatest length. */
  readonly hashOnly?: true;
}

export const PLAIN_NAME: NameRule = { pattern: /^[\w-]+$/, maxLength: 64 };

const SHORT_ID: NameRule = { pattern: /^[A-Za-z0-9]{9}$/, maxLength: 9, hashOnly: true };

export const callIdRule = (usual: NameRule, { shortCallIds }: BodyRules): NameRule =>
  shortCallIds ? SHORT_ID : usual;

const HASH_LENGTH = 10;
const MAPPED = new RegExp(`_h[0-9a-f]{${HASH_LENGTH}}$`);

// UTF-8 would give every lone surrogate the same bytes.
const digestOf = (text: string): Buffer => createHash("sha256").update(text, "utf16le").digest();

export const shortHash = (text: string): string => digestOf(text).toString("hex").slice(0, HASH_LENGTH);

export function withoutAccents(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "");
}

/**
 * The name itself where the rule allows, else a readable stem and a hash. It depends on nothing but the
 * name, so it is the same in every window. A name that already looks mapped is mapped too: left alone, it
 * could be what another name maps to.
 */
export function mapName(name: string, { pattern, maxLength, hashOnly }: NameRule): string {
  if (name.length <= maxLength && pattern.test(name) && !MAPPED.test(name)) return name;
  if (hashOnly) return digestOf(name).toString("base64").replace(/\W/g, "").slice(0, maxLength);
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
