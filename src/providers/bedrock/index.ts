import type { Provider } from "../provider.js";
import { mapName } from "../write/names.js";
import { counting } from "./count.js";
import { readMessages } from "./read.js";
import { dialect, markCache, writeBody, writeMessages, writeTools } from "./write.js";

export const bedrock: Provider = {
  format: dialect.format,
  signsPrefix: true,
  readMessages,
  toolName: (name) => mapName(name, dialect.toolName),
  writeTools,
  writeMessages,
  markCache,
  writeBody,
  ...counting,
};
