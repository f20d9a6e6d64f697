import type { JsonObject } from "../../base/json.js";
import type { Attachment, Message, ToolCall } from "../../core/message.js";
import type { Repair } from "../../core/receipt.js";
import type { WriteOptions, Written } from "../provider.js";
import { quote } from "../quote.js";
import { type Attached, writeAttachments } from "./attachments.js";
import { withoutBlanks } from "./blanks.js";
import { callsAsText } from "./calls-as-text.js";
import type { Dialect, Outgoing, Fragment, ToolResult, Speech } from "./dialect.js";
import type { Report } from "./report.js";
import { mapName, rename, shortHash } from "./names.js";
import { putInOrder } from "./order.js";
import { arrangeAssistant, ownBlocks } from "./assistant.js";
import { FILLER, isBlank } from "./text.js";

/** Lays out one entry as the provider's items. */
export type Render = (entry: Outgoing, options: WriteOptions) => readonly JsonObject[];

interface Writing extends WriteOptions {
  readonly dialect: Dialect;
  readonly report: Report;
}

/** `Provider.writeMessages`, from what a provider takes and how it lays that out. */
export function exchangeWriter(dialect: Dialect, render: Render) {
  return (messages: readonly Message[], options: WriteOptions): Written => {
    const { entries, repairs, omitted } = toEntries(withResultNames(messages), dialect, options);
    const ordered = withContext(putInOrder(entries, dialect, options.current), options.context);
    const items = ordered.flatMap((entry) => render(entry, options));
    return { items, omitted, repairs: repairs.sort((a, b) => (a.seq ?? 0) - (b.seq ?? 0)) };
  };
}

/** Each result under the name of the call that it answers, whatever name it came with. */
function withResultNames(messages: readonly Message[]): Message[] {
  let calls: Iterator<ToolCall, undefined> | undefined;
  return messages.map((message) => {
    if (message.role === "tool") return { ...message, name: calls?.next().value?.name };
    calls = message.toolCalls?.values();
    return message;
  });
}

function toEntries(messages: readonly Message[], dialect: Dialect, options: WriteOptions) {
  const { model, hasTools, current } = options;
  const repairs: Repair[] = [];
  const omitted: Attachment[] = [];
  const entries: Outgoing[] = [];
  const seedOf = attachmentSeeds(messages, options);
  let moved: Fragment[] = [];

  for (const [seq, given] of messages.entries()) {
    const report: Report = (code, message, renamed) => repairs.push({ code, message, seq, ...renamed });
    const writing = { model, hasTools, current, dialect, report };
    const message = hasTools || dialect.takesCallsWithoutTools ? given : callsAsText(given, report);
    const attached = writeAttachments(message, {
      current,
      dialect,
      report,
      omitted,
      seed: () => seedOf(seq),
    });
    if (message.role !== "tool") {
      entries.push(toSpeech(message, message.role, attached, writing));
      continue;
    }

    const { result, outside } = toResult(message, attached, writing);
    const last = entries.at(-1);
    if (last?.role === "tool") last.results.push(result);
    else entries.push({ role: "tool", results: [result], report });
    for (const fragment of outside) moved.push(fragment);
    if (moved.length > 0 && messages[seq + 1]?.role !== "tool") {
      entries.push({ role: "user", fragments: moved, report });
      moved = [];
    }
  }
  return { entries, repairs, omitted };
}

/** Tells apart one file sent twice. The current exchange grows, so only its opening may count. */
function attachmentSeeds(
  messages: readonly Message[],
  { current, firstSeq }: WriteOptions,
): (seq: number) => string {
  let exchange: string | undefined;
  return (seq) => {
    exchange ??= current ? "current" : shortHash(messages.map(({ content }) => content).join("\n"));
    return `${firstSeq}/${exchange}/${seq}`;
  };
}

function toSpeech(message: Message, role: Speech["role"], attached: Attached[], writing: Writing): Speech {
  const { dialect, report } = writing;
  const media = attached.map((each): Fragment => {
    return typeof each === "string"
      ? { kind: "text", text: each, report }
      : { kind: "media", block: each.block, report };
  });
  let fragments: Fragment[];
  if (role === "user") {
    const text: Fragment = { kind: "text", text: message.content, report };
    fragments = message.content === "" && media.length > 0 ? media : [text, ...media];
  } else {
    const calls = (message.toolCalls ?? []).map((call) => mapCall(call, writing));
    const blocks = ownBlocks(message, dialect, report);
    fragments = arrangeAssistant(
      { text: message.content, calls, media, blocks },
      dialect,
      writing.current,
      report,
    );
  }
  if (!dialect.takesBlankText) fragments = withoutBlanks(fragments, dialect, report);
  return withSpeaker({ role, fragments, report }, message.name, writing);
}

function withSpeaker(speech: Speech, name: string | undefined, { dialect, report }: Writing): Speech {
  if (!name) return speech;
  if (dialect.speakerName) {
    return { ...speech, name: rename(name, dialect.speakerName, "speaker-name-mapped", report) };
  }
  // A model that sees its own replies labelled starts to label them.
  if (speech.role === "assistant") {
    report("speaker-name-omitted", `The provider has no field for the assistant's name ${quote(name)}.`);
    return speech;
  }
  report("speaker-name-as-text", `The provider has no field for the name ${quote(name)}, so it is a label.`);
  return {
    ...speech,
    fragments: [{ kind: "text", text: `[From ${JSON.stringify(name)}]`, report }, ...speech.fragments],
  };
}

function mapCall(call: ToolCall, { dialect, report }: Writing): ToolCall {
  return {
    id: rename(call.id, dialect.callId, "call-id-mapped", report),
    name: rename(call.name, dialect.toolName, "tool-name-mapped", report),
    arguments: call.arguments,
  };
}

/** A result, and those of its attachments that must follow in a user message. */
function toResult(message: Message, attached: Attached[], { dialect, model, report }: Writing) {
  const id = mapName(message.toolCallId ?? "", dialect.callId);
  const name = mapName(message.name ?? "", dialect.toolName);
  const lines = message.content === "" ? [] : [message.content];
  const media: JsonObject[] = [];
  const outside: Fragment[] = [];
  for (const each of attached) {
    if (typeof each === "string") lines.push(each);
    else if (dialect.takesInResult(each.attachment, model)) media.push(each.block);
    else outside.push({ kind: "media", block: each.block, report });
  }
  if (outside.length > 0) {
    report(
      "attachment-moved",
      "The model takes no such attachment in a result, so a user message carries it.",
    );
    lines.push("[The attachments follow the results.]");
    outside.unshift({ kind: "text", text: `[Attached to the result of tool ${quote(name)}]`, report });
  }

  const isError = message.isError === true && dialect.flagsErrors(model);
  if (message.isError && !isError) {
    report("error-as-text", "The provider has no flag for a failed tool, so the result says so.");
    lines.unshift("[The tool failed.]");
  }
  let text = lines.join("\n");
  if (!dialect.takesBlankResults && isBlank(text)) {
    text = media.length > 0 ? FILLER.attachment : FILLER.result;
    report("blank-text", `The provider refuses a blank result, so it reads ${text}.`);
  }
  const result: ToolResult = { id, name, text, isError, media };
  return { result, outside };
}

/** Added last, so that a context costs the same whatever follows it. */
function withContext(entries: readonly Outgoing[], context = ""): readonly Outgoing[] {
  if (isBlank(context)) return entries;
  const [first, ...rest] = entries;
  const report: Report = first?.report ?? (() => {});
  const fragment: Fragment = { kind: "text", text: context, report };
  return first?.role === "user"
    ? [{ ...first, fragments: [fragment, ...first.fragments] }, ...rest]
    : [{ role: "user", fragments: [fragment], report }, ...entries];
}
