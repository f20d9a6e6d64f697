import type { JsonObject } from "../../base/json.js";
import { instructionRole, type Message } from "../../core/message.js";
import type { Repair } from "../../core/receipt.js";
import type { WriteOptions, Written } from "../provider.js";
import { rulesOf } from "../rules/index.js";
import { writeAttachments } from "./attachments.js";
import { callsAsText } from "./calls-as-text.js";
import type { CallFragment, Dialect, ExchangeWriting, Fragment, Outgoing, Writing } from "./dialect.js";
import { shortHash } from "./names.js";
import { putInOrder } from "./order.js";
import type { Report } from "./report.js";
import { toResult } from "./result.js";
import { toSpeech } from "./speech.js";
import { isBlank } from "./text.js";

/** `Provider.writeMessages`. */
export function writeExchange(
  messages: readonly Message[],
  options: WriteOptions,
  dialect: Dialect,
): Written {
  const blocks = () => messages.flatMap(({ reasoning }) => reasoning?.blocks ?? []);
  const writing: ExchangeWriting = {
    dialect,
    rules: rulesOf(options.model),
    unfinished: new Set<JsonObject>(dialect.unfinished?.(blocks())),
    omitted: [],
    ...options,
  };
  const repairs: Repair[] = [];
  const entries = withContext(putInOrder(toEntries(messages, writing, repairs), writing), options.context);
  const items = entries.flatMap((entry, index) => dialect.writeEntry(entry, writing, entries[index + 1]));
  return { items, omitted: writing.omitted, repairs: repairs.sort((a, b) => (a.seq ?? 0) - (b.seq ?? 0)) };
}

function toEntries(messages: readonly Message[], exchange: ExchangeWriting, repairs: Repair[]): Outgoing[] {
  const { dialect, hasTools } = exchange;
  const entries: Outgoing[] = [];
  const seedOf = attachmentSeeds(messages, exchange);
  let calls: Iterator<CallFragment, undefined> | undefined;
  let moved: Fragment[] = [];

  for (const [seq, given] of withResultNames(messages).entries()) {
    const report: Report = (code, message, renamed) => repairs.push({ code, message, seq, ...renamed });
    const writing: Writing = { report, seed: () => seedOf(seq), ...exchange };
    const message = dialect.needsToolsForCalls && !hasTools ? callsAsText(given, report) : given;
    const attached = writeAttachments(message, writing);
    const last = entries.at(-1);
    if (message.role !== "tool") {
      const role = takesAsSystem(message, last, messages[seq + 1], writing) ? "system" : message.role;
      const speech = toSpeech(message, role, attached, writing);
      calls = speech.fragments.filter((fragment) => fragment.kind === "call").values();
      entries.push(speech);
      continue;
    }

    const { result, outside } = toResult(message, calls?.next().value, attached, writing);
    if (last?.role === "tool") last.results.push(result);
    else entries.push({ role: "tool", results: [result], report });
    for (const fragment of outside) moved.push(fragment);
    if (moved.length > 0 && messages[seq + 1]?.role !== "tool") {
      entries.push({ role: "user", fragments: moved, report });
      moved = [];
    }
  }
  return entries;
}

/** Each result under the name of the call that it answers, whatever name it came with. */
function withResultNames(messages: readonly Message[]): Message[] {
  let names: Iterator<string, undefined> | undefined;
  return messages.map((message) => {
    if (message.role === "tool")
      return Object.assign({}, message, { name: names?.next().value ?? message.name });
    names = message.toolCalls?.map(({ name }) => name).values();
    return message;
  });
}

/** A system message that the model cannot take where it stands is the user's, labelled with its role. */
function takesAsSystem(
  message: Message,
  last: Outgoing | undefined,
  next: Message | undefined,
  writing: Writing,
) {
  if (!instructionRole(message) || !writing.rules.systemMessages || message.attachments?.length) return false;
  if (!writing.dialect.systemFollowsUser) return true;
  return (
    last !== undefined && last.role !== "assistant" && (next?.role !== "user" || !!instructionRole(next))
  );
}

/** The current exchange grows, so only its opening may count. */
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
