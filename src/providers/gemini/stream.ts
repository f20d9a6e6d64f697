import type { JsonObject } from "../../base/json.js";
import { firstChoice, type Growing, grown } from "../gateway/stream.js";
import type { Said, StreamReader } from "../gateway/wire.js";
import { omit } from "../members.js";
import type { Field } from "../read/field.js";

/** Each event is a response with the next parts. None says that it is the last. */
export function readStream(): StreamReader {
  let head: Growing = {};
  let candidate: Growing | undefined;
  const parts: JsonObject[] = [];
  return {
    add(event) {
      head = grown(head, omit(event.object(), ["candidates"]));
      const first = firstChoice(event.at("candidates"));
      if (!first) return;
      candidate = grown(candidate, omit(first.object(), ["content"]));
      for (const part of first.at("content").optional?.at("parts").list() ?? []) {
        const more = part.object();
        parts.push(runsOn(parts.at(-1), more) ? grown(parts.pop(), more, ["text"]) : more);
      }
    },
    response: () => ({
      ...head,
      candidates: candidate && [{ ...candidate, content: { role: "model", parts } }],
    }),
  };
}

/** A signature closes the text that it signs. */
function runsOn(last: JsonObject | undefined, next: JsonObject): boolean {
  const areTexts = typeof last?.text === "string" && typeof next.text === "string";
  return areTexts && !last.thoughtSignature && Boolean(last.thought) === Boolean(next.thought);
}

export function readResponse(response: Field): Said {
  const candidate = firstChoice(response.at("candidates"));
  if (candidate)
    return {
      reply: [{ ...response.object(), candidates: [candidate.value] }],
      finishReason: candidate.at("finishReason").label(),
    };
  return { reply: [], finishReason: response.at("promptFeedback").at("blockReason").name() };
}
