import { closeSync, existsSync, openSync, realpathSync } from "node:fs";

export interface Descriptor {
  readonly fd: number;
  /** The file's real path, beside which SQLite keeps its log. */
  readonly path: string;
  /** Call it once the store's SQLite handles are closed. */
  release(): void;
}

const held = new Map<string, { readonly fd: number; users: number }>();

/**
 * A descriptor for scrubbing a store's file, which is created if need be. Closing any descriptor of a file
 * drops all of the process's locks on it, SQLite's too, so stores share one and the last to close closes it.
 */
export function holdDescriptor(file: string): Descriptor {
  if (!existsSync(file)) closeSync(openSync(file, "a", 0o644));
  const path = realpathSync(file);
  const shared = held.get(path) ?? { fd: openSync(path, "r+"), users: 0 };
  held.set(path, shared);
  shared.users += 1;
  return {
    fd: shared.fd,
    path,
    release() {
      if (--shared.users > 0) return;
      held.delete(path);
      closeSync(shared.fd);
    },
  };
}
