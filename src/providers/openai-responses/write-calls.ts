import { type JsonObject, stringifyExact } from "../../base/json.js";
import { pick } from "../members.js";
import { objectIn } from "../slots.js";
import type { CallFragment, ToolResult } from "../write/dialect.js";
import { OWN_ANSWERS, OWN_CALLS, type OwnCall } from "./own-calls.js";

// A call of one of the provider's own kinds goes back as it came, with its answer. Where either has been
// changed into something that the kind cannot hold, as by a cut, the two are sent as a function's.

export function writeCall(fragment: CallFragment, result: ToolResult | undefined): JsonObject {
  const own = OWN_CALLS.get(fragment.extra?.type);
  const item = own && result && (own.takesFunctionOutput ?? ownAnswer(own, result)) && ownCall(own, fragment);
  if (item) return item;
  const {
    call: { id, ...called },
    extra = {},
  } = fragment;
  return {
    type: "function_call",
    call_id: id,
    ...called,
    ...pick(extra, own ? [] : ["id", "namespace", "caller"]),
  };
}

export function writeResult(result: ToolResult): JsonObject {
  const { id, answers, kind } = result;
  const own = answers ? OWN_CALLS.get(answers.extra?.type) : OWN_ANSWERS.get(kind);
  const answer = own && (!answers || ownCall(own, answers)) && ownAnswer(own, result);
  const caller = pick(answers?.extra ?? {}, ["caller"]);
  if (own && answer) return { ...answer, type: own.answer, [own.answerIdKey ?? "call_id"]: id, ...caller };
  return { type: "function_call_output", call_id: id, output: outputOf(result), ...caller };
}

function ownCall(
  { name, input, idKey = "call_id" }: OwnCall,
  { call, extra }: CallFragment,
): JsonObject | undefined {
  const members =
    typeof input === "string" ? { [input]: call.arguments } : pick(objectIn(call.arguments) ?? {}, input);
  const values = Object.values(members);
  const isWhole =
    typeof input === "string" || (values.length > 0 && values.every((each) => typeof each === "object"));
  if (!isWhole) return undefined;
  return { ...extra, [idKey]: call.id, ...(name === undefined && { name: call.name }), ...members };
}

function ownAnswer({ answer, fromText }: OwnCall, result: ToolResult): JsonObject | undefined {
  const {
    text,
    failed,
    media,
    blocks: [block],
  } = result;
  if (answer === "custom_tool_call_output") return { output: outputOf(result) };
  if (answer !== "computer_call_output")
    return media.length > 0 ? undefined : (block ?? fromText?.(text, failed));
  const [image] = media;
  if (image?.type !== "input_image" || media.length > 1 || text !== "") return undefined;
  return { ...block, output: { type: "computer_screenshot", ...pick(image, ["image_url", "file_id"]) } };
}

function outputOf({ text, media, blocks }: ToolResult): string | JsonObject[] {
  const said = [...blocks.map(stringifyExact), text].filter(Boolean).join("\n");
  return media.length === 0 ? said : [...(said === "" ? [] : [{ type: "input_text", text: said }]), ...media];
}
