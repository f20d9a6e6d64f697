import { isObject, type JsonObject } from "../../base/json.js";
import { firstChoice, type Growing, grown, membersOf } from "../gateway/stream.js";
import type { Said, StreamReader } from "../gateway/wire.js";
import { omit, unlessEmpty } from "../members.js";
import type { Field } from "../read/field.js";

const TEXTS = ["refusal", "reasoning", "reasoning_content"];
const LISTS = ["content", "tool_calls", "reasoning_details", "annotations"];
/** The members that are objects, and the texts in each that arrive in pieces. */
const NESTED = {
  function: ["arguments"],
  custom: ["input"],
  function_call: ["arguments"],
  audio: ["transcript"],
};

export function readStream(): StreamReader {
  let head: Growing = {};
  let message: Growing | undefined;
  let finishReason: string | undefined;
  const parts: Growing[] = [];
  const details: Growing[] = [];
  const annotations: unknown[] = [];
  const calls: Growing[] = [];
  const callAt = new Map<unknown, number>();

  function addCall(delta: Field): void {
    const [index, id] = [delta.at("index").value, delta.at("id").label()];
    // Some hosts give every call the same index, or none, and tell them apart by id.
    let at = callAt.get(index) ?? calls.length;
    if (id !== undefined && id !== (calls[at]?.id || id)) at = calls.length;
    callAt.set(index, at);
    calls[at] = grownDeep(calls[at], omit(delta.object(), ["index"]));
  }

  return {
    add(event) {
      head = grown(head, omit(event.object(), ["choices"]));
      const choice = firstChoice(event.at("choices"));
      finishReason = choice?.at("finish_reason").label() ?? finishReason;
      const delta = choice?.at("delta").optional;
      if (!delta) return;
      message = grownDeep(message, omit(delta.object(), LISTS));
      addParts(parts, delta.at("content"));
      for (const detail of delta.at("reasoning_details").list()) addDetail(details, detail.object());
      for (const annotation of delta.at("annotations").list()) annotations.push(annotation.value);
      for (const call of delta.at("tool_calls").list()) addCall(call);
    },
    response() {
      const [first, second] = parts;
      const whole = {
        role: "assistant",
        ...message,
        content: !second && first?.type === "text" ? first.text : unlessEmpty(parts),
        reasoning_details: unlessEmpty(details),
        annotations: unlessEmpty(annotations),
        tool_calls: unlessEmpty(calls),
      };
      // Groq reports usage in a member of its own.
      const usage = head.usage ?? (isObject(head.x_groq) ? head.x_groq.usage : undefined);
      return { ...head, usage, choices: message && [{ message: whole, finish_reason: finishReason }] };
    },
  };
}

function grownDeep(before: Growing | undefined, delta: JsonObject): Growing {
  const after = grown(before, delta, TEXTS);
  for (const [key, texts] of Object.entries(NESTED)) {
    const [start, more] = [before?.[key], delta[key]];
    if (isObject(start) && isObject(more)) after[key] = grown(start, more, texts);
  }
  return after;
}

/** Mistral streams lists of parts, whose `thinking` is such a list too. */
function addParts(parts: Growing[], content: Field): void {
  const given = typeof content.value === "string" ? content.label() : content.list();
  if (typeof given === "string") return addText(parts, given);
  for (const part of given ?? []) {
    const { type } = part.object();
    if (type === "text") addText(parts, part.at("text").string());
    else if (type !== "thinking") parts.push(part.object());
    else {
      if (parts.at(-1)?.type !== type) parts.push({ ...membersOf(part), thinking: [] });
      addParts(parts.at(-1)?.thinking as Growing[], part.at("thinking"));
    }
  }
}

function addText(parts: Growing[], text: string): void {
  const last = parts.at(-1);
  if (last?.type === "text") last.text += text;
  else parts.push({ type: "text", text });
}

function addDetail(details: Growing[], delta: JsonObject): void {
  const last = details.at(-1);
  const runsOn = last && last.type === delta.type && last.index === delta.index && delta.data === undefined;
  details.push(grown(runsOn ? details.pop() : undefined, delta, ["text", "summary"]));
}

export function readResponse(response: Field): Said {
  const choice = firstChoice(response.at("choices"));
  if (!choice) throw response.at("choices").invalid("Expected a choice.");
  return { reply: [choice.object()], finishReason: choice.at("finish_reason").label() };
}
