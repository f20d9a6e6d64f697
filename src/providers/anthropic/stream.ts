import { isObject, parseExact } from "../../base/json.js";
import { type Growing, grown, membersOf } from "../gateway/stream.js";
import type { Said, StreamReader } from "../gateway/wire.js";
import { omit, unlessEmpty } from "../members.js";
import type { Field } from "../read/field.js";

const TEXTS = ["text", "thinking", "content", "partial_json"];

export function readStream(): StreamReader {
  let message: Growing = { role: "assistant" };
  let isOver = false;
  const blocks = new Map<unknown, { block: Growing; readonly citations: unknown[] }>();

  function addDelta(index: Field, delta: Field): void {
    const open = blocks.get(index.value);
    if (!open) throw index.invalid("No block has started here.");
    if (delta.at("citation").given) open.citations.push(delta.at("citation").value);
    else open.block = grown(open.block, omit(delta.object(), ["type"]), TEXTS);
  }

  return {
    add(event) {
      const [type, index] = [event.at("type").value, event.at("index")];
      if (type === "message_start") message = grown(message, event.at("message").object());
      else if (type === "content_block_start")
        blocks.set(index.value, { block: event.at("content_block").object(), citations: [] });
      else if (type === "content_block_delta") addDelta(index, event.at("delta"));
      else if (type === "message_delta") {
        const usage = grown(isObject(message.usage) ? message.usage : {}, membersOf(event.at("usage")));
        message = { ...grown(message, membersOf(event.at("delta"))), usage };
      } else if (type === "error") message.error = event.at("error").value;
      return (isOver = type === "message_stop");
    },
    response() {
      const streamed = [...blocks.values()].map(({ block: { partial_json: json, ...block }, citations }) => ({
        ...block,
        ...(citations.length > 0 && { citations }),
        ...(typeof json === "string" && json !== "" && { input: inputOf(json) }),
      }));
      const content = unlessEmpty(streamed) ?? message.content;
      return { ...message, content, stop_reason: isOver ? message.stop_reason : undefined };
    },
  };
}

/** Arguments that the output cap or a fault cut short stay text. */
function inputOf(json: string): unknown {
  try {
    return parseExact(json);
  } catch {
    return json;
  }
}

export function readResponse(response: Field): Said {
  const content = response.at("content");
  if (!content.given) throw content.invalid("Expected a list.");
  const finishReason = response.at("stop_reason").label();
  return {
    reply: [{ role: "assistant", content: content.value }],
    finishReason,
    goesOn: finishReason === "pause_turn",
  };
}
