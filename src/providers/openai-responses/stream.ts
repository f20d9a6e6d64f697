import type { JsonObject } from "../../base/json.js";
import { membersOf } from "../gateway/stream.js";
import type { Said, StreamReader } from "../gateway/wire.js";
import type { Field } from "../read/field.js";

const LAST_EVENT = /^response\.(completed|incomplete|failed)$/;

export function readStream(): StreamReader {
  let head: JsonObject = {};
  const items: JsonObject[] = [];
  /** Of a message that is not yet done. */
  let text = "";
  return {
    add(event) {
      const type = event.at("type").label() ?? "";
      if (event.at("response").given) head = membersOf(event.at("response"));
      if (type === "error") head = { ...head, error: event.at("error").value ?? event.value };
      if (type === "response.output_text.delta") text += event.at("delta").string();
      if (type === "response.output_item.done") {
        items.push(event.at("item").object());
        text = "";
      }
      return LAST_EVENT.test(type);
    },
    response() {
      // The last event repeats every item, but some hosts leave them out of it.
      if (Array.isArray(head.output) && head.output.length > 0) return head;
      return { ...head, output: text === "" ? items : [...items, { role: "assistant", content: text }] };
    },
  };
}

export function readResponse(response: Field): Said {
  const output = response.at("output");
  if (!output.given) throw output.invalid("Expected a list.");
  const status = response.at("status").label();
  const goesOn = status === "queued" || status === "in_progress";
  const reason = response.at("incomplete_details").optional?.at("reason").label() ?? status;
  return {
    reply: output.list().map((item) => item.object()),
    finishReason: goesOn ? undefined : reason,
    goesOn,
  };
}
