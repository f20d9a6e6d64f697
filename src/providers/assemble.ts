import type { Provider } from "./provider.js";
import type { Dialect } from "./write/dialect.js";
import { mapName } from "./write/names.js";

type OwnParts = Omit<Provider, "format" | "toolName" | "markCache"> & Partial<Pick<Provider, "markCache">>;

/** A provider, from what only its own folder can say. */
export function assembleProvider({ dialect, ...own }: OwnParts & { readonly dialect: Dialect }): Provider {
  return {
    format: dialect.format,
    toolName: (name) => mapName(name, dialect.toolName),
    markCache: (item) => item,
    ...own,
  };
}
