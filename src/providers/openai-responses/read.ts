import type { Message } from "../../core/message.js";
import { sourceAt } from "../media.js";
import { omit, unlessEmpty, withoutNulls } from "../members.js";
import { readFile } from "../openai-chat/read.js";
import { quote } from "../quote.js";
import { type Content, gather, toolResult } from "../read/content.js";
import { Field, readRole, refuseKeys } from "../read/field.js";
import { type CallIds, callIds, AssistantBuilder } from "../read/assistant.js";

const CALLS = ["function_call", "custom_tool_call"];
const OUTPUTS = ["function_call_output", "custom_tool_call_output"];

/** Items that wait for an answer which is no tool result, or that stand for content held elsewhere. */
const UNSUPPORTED =
  /^((computer|local_shell|apply_patch)_call(_output)?|mcp_approval_\w+|item_reference|additional_tools|compaction_trigger)$/;

/** Whether an item of this type is kept as it is: reasoning, or the work of a tool that OpenAI ran. */
export function isOpaque(type: string): boolean {
  return type !== "message" && !CALLS.includes(type) && !OUTPUTS.includes(type) && !UNSUPPORTED.test(type);
}

const typeOf = (item: Field): string => item.at("type").label() ?? "message";

/** The items of one response lie side by side in the list, and become one assistant message. */
export function readMessages(items: readonly unknown[], path: string): Message[] {
  const idOf = callIds();
  const messages: Message[] = [];
  let output: Field[] = [];
  const endAssistant = () => {
    if (output.length > 0) messages.push(readAssistant(output, idOf));
    output = [];
  };

  for (const item of new Field(items, path).list().flatMap(unwrap)) {
    const type = typeOf(item);
    refuseKeys(item, ["tool_calls", "toolCalls", "attachments", "parts"]);
    if (UNSUPPORTED.test(type)) {
      throw item.unsupported(
        `An item of type ${quote(type)}`,
        "Offer the tool as a function, and send whole items.",
      );
    }
    if (OUTPUTS.includes(type)) {
      endAssistant();
      messages.push(toolResult(readContents(item.at("output")), { toolCallId: item.at("call_id").label() }));
    } else if (type === "message" && readRole(item, ["user", "assistant"]) === "user") {
      endAssistant();
      messages.push({ role: "user", ...gather(readContents(item.at("content"))) });
    } else {
      if (output.length === 1 && [...output, item].every(isPlainMessage)) endAssistant();
      output.push(item);
    }
  }
  endAssistant();
  return messages;
}

/** A whole response stands for its output. */
function unwrap(entry: Field): Field[] {
  const isResponse = !entry.at("type").given && !entry.at("role").given && entry.at("output").given;
  return isResponse ? entry.at("output").list() : [entry];
}

const isPlainMessage = (item: Field): boolean => typeOf(item) === "message" && !item.at("id").given;

function readAssistant(items: readonly Field[], idOf: CallIds): Message {
  const assistant = new AssistantBuilder("openai-responses");
  // An item's id ties it to the reasoning before it. Sent without that reasoning, it is refused.
  const keepsIds = items.some((item) => isOpaque(typeOf(item)));
  for (const item of items) {
    const type = typeOf(item);
    const id = keepsIds ? item.at("id").label() : undefined;
    if (type === "message") readText(item, id, assistant);
    else if (CALLS.includes(type)) {
      const isFunction = type === "function_call";
      const text = item.at(isFunction ? "arguments" : "input").arguments();
      const call = { id: idOf(item.at("call_id").label()), name: item.at("name").name(), arguments: text };
      const caller = item.at("caller").optional?.object();
      assistant.call(call, {
        id: isFunction ? id : undefined,
        namespace: item.at("namespace").label(),
        caller: caller?.type === "direct" ? undefined : caller,
      });
    } else if (type === "reasoning") assistant.opaque(withoutNulls(item.object()));
    else
      assistant.opaque(
        omit(item.object(), item.at("status").given ? ["created_by"] : ["created_by", "status"]),
      );
  }
  return assistant.message();
}

function readText(item: Field, id: string | undefined, assistant: AssistantBuilder): void {
  const content = item.at("content");
  const parts = typeof content.value === "string" ? [] : content.list();
  const annotations = parts.flatMap((part) =>
    part
      .at("annotations")
      .list()
      .map((each) => each.object()),
  );
  const said = gather(readContents(content));
  assistant.text(said.content, {
    id,
    phase: item.at("phase").label(),
    annotations: unlessEmpty(annotations),
  });
  for (const attachment of said.attachments ?? []) assistant.attachment(attachment);
}

function readContents(content: Field): Content[] {
  return typeof content.value === "string" ? [content.value] : content.list().map(readPart);
}

function readPart(part: Field): Content {
  const type = part.at("type").string();
  switch (type) {
    case "input_text":
    case "output_text":
      return part.at("text").string();
    case "refusal":
      return part.at("refusal").string();
    case "input_image": {
      const fileId = part.at("file_id").label();
      const source = fileId
        ? { fileId, provider: "openai-responses" }
        : sourceAt(part.at("image_url").string());
      return { kind: "image", ...source, detail: part.at("detail").label() };
    }
    case "input_file":
      return readFile(part, "openai-responses");
    default:
      throw part.unsupported(`A part of type ${quote(type)}`);
  }
}
