import { fingerprint } from "../../base/fingerprint.js";

/**
 * A text of a conversation: what the message at `seq` says, an argument of one of its calls, or the transcript
 * from there through a later message.
 */
export type Address =
  | { readonly of: "content"; readonly seq: number }
  | { readonly of: "argument"; readonly seq: number; readonly call: number; readonly member: number }
  | { readonly of: "messages"; readonly seq: number; readonly throughSeq: number };

/**
 * The name by which a model asks for a text. Its check covers the `owner` and `proof`, a text that only this
 * address holds, so a handle from elsewhere finds nothing.
 */
export function handleOf(address: Address, owner: string, proof: string): string {
  const place =
    address.of === "content"
      ? `r${address.seq}`
      : address.of === "argument"
        ? `a${address.seq}_${address.call}_${address.member}`
        : `m${address.seq}_${address.throughSeq}`;
  return `${place}-${fingerprint(`${owner} ${place} ${proof}`).replace(/[-_]/g, "x")}`;
}

/** Where a handle points. Whether it may be read is for the caller to check, by making it again. */
export function addressOf(handle: string): Address | undefined {
  const [, kind, ...numbers] = /^([ram])(\d{1,9})(?:_(\d{1,9}))?(?:_(\d{1,9}))?-/.exec(handle) ?? [];
  const [seq = 0, second = 0, third = 0] = numbers.map((number) => Number(number ?? 0));
  if (kind === "r") return { of: "content", seq };
  if (kind === "a") return { of: "argument", seq, call: second, member: third };
  return kind === "m" ? { of: "messages", seq, throughSeq: second } : undefined;
}

export function ownerOf(app: string, subject: string | undefined, session: string | undefined): string {
  return JSON.stringify([app, subject, session]);
}
