import { runWhole } from "../base/pace.js";
import { checkBrief, overCaps } from "./caps.js";
import type { Counting } from "./counting/counting.js";
import { merge } from "./members.js";
import type { BodyParts, Provider } from "./provider.js";
import { rulesOf } from "./rules/index.js";
import { withoutThinking } from "./write/assistant.js";
import type { Dialect } from "./write/dialect.js";
import { writeExchange } from "./write/exchange.js";
import { mapName } from "./write/names.js";
import { writeSettings } from "./write/settings.js";
import { isBlank } from "./write/text.js";
import { declareTools } from "./write/tools.js";

/** A provider, from what only its own folder can say. */
export function assembleProvider(
  readInSlices: Provider["readInSlices"],
  dialect: Dialect,
  counting: Counting,
): Provider {
  return {
    format: dialect.format,
    readMessages: (...list) => runWhole(readInSlices(...list)),
    readInSlices,
    toolName: (name) => mapName(name, dialect.toolName),
    writeTools: (tools, model, pathOf) => declareTools(tools, dialect, rulesOf(model), pathOf),
    writeSettings: (settings, context) => writeSettings(settings, context, dialect),
    checkBrief: (brief, model) => checkBrief(brief, model, dialect),
    overCaps: (shown, model, inBatches) => overCaps(shown, model, inBatches, dialect),
    withoutThinking: (message) => withoutThinking(message, dialect),
    writeMessages: (messages, options) => writeExchange(messages, options, dialect),
    markCache(items, model, ttl) {
      const rules = rulesOf(model);
      for (const [index, item] of rules.cacheMarks ? [...items.entries()].reverse() : []) {
        const marked = dialect.markCache?.(item, rules, ttl);
        if (marked) return items.with(index, marked);
      }
      return items;
    },
    writeBody(parts) {
      const body = dialect.writeBody(withSystemTaken(parts, dialect), rulesOf(parts.model));
      return parts.settings ? merge(body, parts.settings.fields) : body;
    },
    ...counting,
  };
}

function withSystemTaken(parts: BodyParts, dialect: Dialect): BodyParts {
  const { model, system, messages } = parts;
  if (rulesOf(model).systemText || isBlank(system)) return parts;
  const { items } = writeExchange(
    [{ role: "user", content: system }],
    { model, hasTools: false, current: false },
    dialect,
  );
  return { ...parts, system: "", messages: [...items, ...messages] };
}
