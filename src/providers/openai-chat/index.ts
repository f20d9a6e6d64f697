import type { Provider } from "../provider.js";
import { mapName } from "../write/names.js";
import { counting } from "./count.js";
import { readMessages } from "./read.js";
import { dialect, writeBody, writeMessages, writeTools } from "./write.js";

export const openAiChat: Provider = {
  format: dialect.format,
  signsPrefix: false,
  readMessages,
  toolName: (name) => mapName(name, dialect.toolName),
  writeTools,
  writeMessages,
  markCache: (item) => item,
  writeBody,
  ...counting,
};
