import { createHash, randomBytes } from "node:crypto";
import type { Caller, Role } from "../../../schemas/keys.js";
import { Cache } from "../../base/cache.js";
import { notFound } from "../../core/not-found.js";
import type { KeyStore, StoredKey } from "../../store/store.js";

export interface KeyInfo {
  readonly id: string;
  readonly app: string;
  readonly role: string;
  readonly name?: string;
  readonly createdAt: string;
  readonly revokedAt?: string;
}

const SECRET = /^mul_[\da-f]{12}_[\da-f]{48}$/;

// A secret has 192 random bits, so a fast hash gives nothing away.
export function hashKey(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

/** The secret is in the answer and nowhere else. It spells its own id, so a leaked one can be revoked. */
export async function createKey(
  keys: KeyStore,
  grant: { readonly app: string; readonly role: Role; readonly name?: string },
  now: number,
): Promise<KeyInfo & { readonly key: string }> {
  const id = randomBytes(6).toString("hex");
  const key = `mul_${id}_${randomBytes(24).toString("hex")}`;
  const stored = { id, hash: hashKey(key), ...grant, createdAt: now };
  await keys.add(stored);
  return { ...toInfo(stored), key };
}

export async function listKeys(keys: KeyStore, app?: string): Promise<KeyInfo[]> {
  return (await keys.list(app)).map(toInfo);
}

/** Takes a key's id, or the key itself. Answers the id. */
export async function revokeKey(keys: KeyStore, idOrKey: string, now: number): Promise<string> {
  const id = /^mul_([\da-f]{12})_/.exec(idOrKey)?.[1] ?? idOrKey;
  if (await keys.revoke(id, now)) return id;
  const known = (await keys.list()).map((key) => key.id);
  throw notFound("key", id, known);
}

function toInfo({ id, app, role, name, createdAt, revokedAt }: StoredKey): KeyInfo {
  const revoked = revokedAt === undefined ? undefined : new Date(revokedAt).toISOString();
  return { id, app, role, name, createdAt: new Date(createdAt).toISOString(), revokedAt: revoked };
}

/** How long a revoked key may go on working. */
const TRUSTED_MS = 500;

/** Finds whose a key is, with one read of the store for each key every half second. */
export class KeyReader {
  private readonly lookups: Cache<{ readonly caller?: Caller }>;

  constructor(
    private readonly keys: KeyStore,
    now: () => number,
  ) {
    this.lookups = new Cache({ maxBytes: 4 * 1024 * 1024, bytesOf: () => 200, freshMs: TRUSTED_MS, now });
  }

  async read(secret: string, hash: string): Promise<Caller | undefined> {
    if (!SECRET.test(secret)) return undefined;
    const lookUp = async () => ({ caller: toCaller(await this.keys.readByHash(hash)) });
    return (await this.lookups.load(hash, lookUp)).caller;
  }
}

function toCaller(key: StoredKey | undefined): Caller | undefined {
  if (!key || key.revokedAt !== undefined) return undefined;
  return { role: key.role as Role, app: key.app, keyId: key.id };
}
