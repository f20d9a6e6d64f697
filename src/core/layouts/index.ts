import type { Shape } from "../settings.js";
import { cacheLayout } from "./cache.js";
import type { Layout } from "./layout.js";
import { messagesLayout, systemLayout } from "./system.js";

const LAYOUTS: Readonly<Record<Shape["layout"], Layout>> = { system: systemLayout, cache: cacheLayout };

export function layoutOf({ format, layout }: Shape): Layout {
  return format === "messages" ? messagesLayout : LAYOUTS[layout];
}
