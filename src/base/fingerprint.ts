import { hash } from "node:crypto";

const FINGERPRINT_CHARS = 8;

/** A short hash, for telling whether a part of the prompt has changed. */
export function fingerprint(text: string): string {
  return hash("sha256", text, "base64url").slice(0, FINGERPRINT_CHARS);
}

/** The same for fingerprints laid end to end. One alone is its own digest. */
export function digest(print: string): string {
  return print.length <= FINGERPRINT_CHARS ? print : fingerprint(print);
}
