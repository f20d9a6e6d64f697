import { isObject, type JsonObject } from "../../base/json.js";
import type { Count } from "../../core/message.js";
import type { Model } from "../../core/model.js";
import type { Provider } from "../provider.js";
import { priceEntries, priceParts } from "./price-messages.js";
import { priceOptions } from "./price-setup.js";
import { priceTools, scale } from "./price-tools.js";
import { textPart, type BodyReader, type Entry, type Tool } from "./prompt.js";
import { uncountedIn } from "./uncounted.js";

export type Counting = Pick<
  Provider,
  "countFrame" | "countSystem" | "countContext" | "countMessages" | "countRequest" | "uncounted"
>;

/**
 * The format says where things are and the model says what they cost, so a model counts the same through
 * any format. Each part is rounded alone, which is what makes the counts add up.
 */
export function countingFor(reader: BodyReader): Counting {
  const entriesOf = (items: readonly unknown[]): Entry[] =>
    items.map((item) => (isObject(item) ? reader.readItem(item) : { role: "user", parts: [textPart(item)] }));

  const toolsOf = (tools: readonly unknown[]): Tool[] =>
    tools.filter(isObject).flatMap((tool) => reader.readTool(tool));

  const countFrame = (tools: readonly unknown[], model: Model, count: Count): number =>
    model.framing.request + priceTools(toolsOf(tools), model, count);

  function countRequest(request: JsonObject, model: Model, count: Count): number {
    const setup = reader.setupOf(request);
    const entries = entriesOf(reader.messagesOf(request));
    let system = priceParts(setup.system, model, count);
    if (system === 0 && entries[0]?.role === "system" && !entries[0].name) {
      system = priceParts(entries[0].parts, model, count);
      if (system > 0) entries.shift();
    }
    // Tools and the answer's schema go in the system message, which is made for them if there is none.
    const hasSystem = system > 0 || setup.tools.length > 0 || setup.answerSchema !== undefined;
    return (
      countFrame(setup.tools, model, count) +
      priceOptions(setup, model, count) +
      (hasSystem ? model.framing.system + system : 0) +
      priceEntries(entries, model, count)
    );
  }

  return {
    countFrame,
    countSystem: (tokens, model) => (tokens > 0 ? model.framing.system + scale(tokens, model) : 0),
    countContext: scale,
    countMessages: (items, model, count) => priceEntries(entriesOf(items), model, count),
    countRequest,
    uncounted(request, model) {
      const parts = entriesOf(reader.messagesOf(request)).flatMap((entry) => entry.parts);
      return uncountedIn(request, model, toolsOf(reader.setupOf(request).tools), parts);
    },
  };
}
