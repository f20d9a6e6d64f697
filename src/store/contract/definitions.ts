import type { Page, PageQuery } from "./common.js";

export interface StoredVersion {
  readonly app: string;
  readonly version: string;
  /** The definition's data. */
  readonly json: string;
  /** A hash of its functions, where it was written in TypeScript. */
  readonly code?: string;
  readonly createdAt: number;
}

export interface CalibrationStore {
  /** JSON text by model name. */
  readAll(app: string): Promise<ReadonlyMap<string, string>>;
  put(app: string, model: string, json: string): Promise<void>;
}

export interface DefinitionStore {
  /** Adds the version unless it is there, and points the label at it. */
  put(version: StoredVersion, label: string): Promise<void>;
  read(app: string, version: string): Promise<StoredVersion | undefined>;
  /** False where there is no such version. A `conflict` unless the label points at `basedOn`, or already at it. */
  setLabel(app: string, label: string, version: string, now: number, basedOn?: string): Promise<boolean>;
  /** Versions by label. Empty where there is no such app. */
  readLabels(app: string): Promise<ReadonlyMap<string, string>>;
  listApps(page: PageQuery): Promise<Page<string>>;
  /** Newest first. */
  listVersions(app: string, page: PageQuery): Promise<Page<Omit<StoredVersion, "json">>>;
}
