export interface StoredKey {
  readonly id: string;
  readonly hash: string;
  readonly app: string;
  readonly role: string;
  readonly name?: string;
  readonly createdAt: number;
  readonly revokedAt?: number;
}

export interface KeyStore {
  add(key: StoredKey): Promise<void>;
  readByHash(hash: string): Promise<StoredKey | undefined>;
  list(app?: string): Promise<readonly StoredKey[]>;
  /** False where there is no such key. */
  revoke(id: string, now: number): Promise<boolean>;
}
