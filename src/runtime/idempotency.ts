import { createHash, hash } from "node:crypto";
import { Defect } from "../core/defect.js";
import { isObject, stringifyExact } from "../base/json.js";
import type { Claim } from "../store/store.js";
import { paced } from "../base/pace.js";
import type { Runtime } from "./runtime.js";
import type { Call } from "./access.js";

/** An idempotency key that is about to be used. The write that it guards adds the result's id. */
export type PendingClaim = Omit<Claim, "resultId">;

const A_DAY = 24 * 60 * 60 * 1000;

/** `route` is the path's segments, names included: a key is good for one resource. */
export async function claimFor(
  runtime: Runtime,
  call: Call | undefined,
  app: string,
  route: readonly string[],
  request: unknown,
): Promise<PendingClaim | undefined> {
  if (call?.idempotencyKey === undefined) return undefined;
  return {
    app,
    key: hash("sha256", JSON.stringify([...route, call.idempotencyKey]), "base64url"),
    bodyHash: await paced(hashValue(request)),
    expiresAt: runtime.now() + A_DAY,
  };
}

/** The id of the result that this key already has. A key that was used for another body is a conflict. */
export async function firstResult(
  runtime: Runtime,
  claim: PendingClaim | undefined,
): Promise<string | undefined> {
  const first = claim && (await runtime.store.readClaim(claim.app, claim.key, runtime.now()));
  if (!first || first.bodyHash === claim.bodyHash) return first?.resultId;
  throw new Defect(
    "conflict",
    "This Idempotency-Key was used with another body. Repeat that body exactly, or use a new key for a new request.",
  );
}

const CHARS_A_SLICE = 64 * 1024;

// Keys are sorted, since some languages write a map's keys in a new order each time.
export function* hashValue(root: unknown): Generator<undefined, string> {
  const digest = createHash("sha256");
  const pending = [root];
  let text = "";
  while (pending.length > 0) {
    const value = pending.pop();
    if (Array.isArray(value)) {
      text += `[${value.length}`;
      for (const item of value) pending.push(item);
    } else if (isObject(value)) {
      const keys = Object.keys(value).filter((key) => value[key] !== undefined);
      text += `{${JSON.stringify(keys.sort())}`;
      for (const key of keys) pending.push(value[key]);
    } else {
      text += ` ${stringifyExact(value)}`;
    }
    if (text.length < CHARS_A_SLICE) continue;
    digest.update(text);
    text = "";
    yield;
  }
  return digest.update(text).digest("base64url");
}
