import { type JsonObject, stringifyExact } from "../../base/json.js";
import type { Pausable } from "../../base/pace.js";
import type { Attachment, Message } from "../../core/message.js";
import { sourceAt } from "../media.js";
import { omit, pick, unlessEmpty, withoutNulls } from "../members.js";
import { readFile } from "../openai-chat/read.js";
import { quote } from "../quote.js";
import { AssistantBuilder, type CallIds, callIds } from "../read/assistant.js";
import { type Content, gather, instruction, toolResult } from "../read/content.js";
import { Field, isInstruction, readRole, refuseKeys } from "../read/field.js";
import { asOutput, isCall, isResult, OWN_ANSWERS, OWN_CALLS, runsAtProvider } from "./own-calls.js";

const FORMAT = "openai-responses";

/** Items that stand for content held elsewhere, or are an order to the provider. */
const UNSUPPORTED: readonly unknown[] = ["item_reference", "compaction_trigger"];

const typeOf = (item: Field): string => item.at("type").label() ?? "message";

/** The items of one response lie side by side in the list, and become one assistant message. */
export function* readMessages(
  entries: readonly unknown[],
  path: string,
  keepsUnknown?: boolean,
): Pausable<Message[]> {
  const idOf = callIds();
  const messages: Message[] = [];
  let output: Field[] = [];
  const add = (message?: Message) => {
    if (output.length > 0) messages.push(readAssistant(output, hosted, idOf));
    if (message) messages.push(message);
    output = [];
  };

  const items = new Field(entries, path, keepsUnknown).list().flatMap(unwrap);
  const hosted = runsAtProvider(items.map((item) => item.object()));
  for (const [index, item] of items.entries()) {
    const type = typeOf(item);
    refuseKeys(item, ["tool_calls", "toolCalls", "attachments", "parts"]);
    if (UNSUPPORTED.includes(type) && !keepsUnknown)
      throw item.unsupported(`An item of type ${quote(type)}`, "Send whole items.");
    if (isResult(type) && !hosted(item.object())) add(readResult(item));
    else if (type === "additional_tools")
      add(instruction(FORMAT, "developer", [{ block: withoutNulls(item.object()) }]));
    else if (type === "message" && isInstruction(item, index)) {
      add(instruction(FORMAT, item.at("role").string(), readContents(item.at("content"))));
    } else if (type === "message" && readRole(item, ["user", "assistant"]) === "user") {
      add({ role: "user", ...gather(FORMAT, readContents(item.at("content"))) });
    } else {
      if (output.length === 1 && [...output, item].every(isPlainMessage)) add();
      output.push(item);
    }
    yield;
  }
  add();
  return messages;
}

/** A whole response stands for its output. */
function unwrap(entry: Field): Field[] {
  const isResponse = !entry.at("type").given && !entry.at("role").given && entry.at("output").given;
  return isResponse ? entry.at("output").list() : [entry];
}

const isPlainMessage = (item: Field): boolean => typeOf(item) === "message" && !item.at("id").given;

function readAssistant(
  items: readonly Field[],
  hosted: (item: JsonObject) => boolean,
  idOf: CallIds,
): Message {
  const assistant = new AssistantBuilder(FORMAT);
  const asksCaller = (item: Field): boolean => isCall(typeOf(item)) && !hosted(item.object());
  // An item's id ties it to the reasoning before it. Sent without that reasoning, it is refused.
  const keepsIds = items.some((item) => typeOf(item) !== "message" && !asksCaller(item));
  for (const item of items) {
    const type = typeOf(item);
    const id = keepsIds ? item.at("id").label() : undefined;
    if (type === "message") readText(item, id, assistant);
    else if (asksCaller(item)) readCall(item, id, idOf, assistant);
    else if (type === "reasoning") assistant.opaque(withoutNulls(item.object()));
    else
      assistant.opaque(
        omit(item.object(), item.at("status").given ? ["created_by"] : ["created_by", "status"]),
      );
  }
  return assistant.message();
}

function readCall(item: Field, id: string | undefined, idOf: CallIds, assistant: AssistantBuilder): void {
  const own = OWN_CALLS.get(typeOf(item));
  const { input = "arguments", idKey = "call_id", name = item.at("name").name() } = own ?? {};
  const members = withoutNulls(item.object());
  const text = typeof input === "string" ? item.at(input).arguments() : stringifyExact(pick(members, input));
  const caller = item.at("caller").optional?.object();
  const extra = {
    id,
    namespace: item.at("namespace").label(),
    caller: caller?.type === "direct" ? undefined : caller,
  };
  // Some of the provider's own kinds are refused without their id or status.
  const rest = own?.name
    ? omit(members, [...input, idKey, "caller", "created_by"])
    : pick(members, ["type", "server_label"]);
  assistant.call(
    { id: idOf(item.at(idKey).label()), name, arguments: text },
    own ? { ...extra, ...rest } : extra,
  );
}

function readResult(item: Field): Message {
  const type = typeOf(item);
  const own = OWN_ANSWERS.get(type);
  const toolCallId = item.at("call_id").label() ?? item.at(own?.answerIdKey ?? "call_id").label();
  const output = item.at("output");
  const about = { toolCallId, kind: own && type };
  if (!own || own.fromText === asOutput) return toolResult(FORMAT, readContents(output), about);

  const isScreenshot = type === "computer_call_output";
  const apart = [
    "type",
    "id",
    "call_id",
    "approval_request_id",
    "caller",
    "created_by",
    isScreenshot ? "output" : "",
  ];
  const block = omit(withoutNulls(item.object()), apart);
  return toolResult(FORMAT, isScreenshot ? [{ block }, readImage(output)] : [{ block }], about);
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
  const said = gather(FORMAT, readContents(content));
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
    case "input_image":
      return readImage(part);
    case "input_file":
      return readFile(part, "openai-responses");
    default:
      return part.unknown(`A part of type ${quote(type)}`);
  }
}

function readImage(image: Field): Attachment {
  const fileId = image.at("file_id").label();
  const source = fileId ? { fileId, provider: FORMAT } : sourceAt(image.at("image_url").string());
  return { kind: "image", ...source, detail: image.at("detail").label() };
}
