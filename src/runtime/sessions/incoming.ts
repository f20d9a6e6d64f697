import type { Message as WireMessage, ProviderMessages } from "../../../schemas/message.js";
import { defectFrom, type Issue } from "../../core/defect.js";
import { parseExact, stringifyExact } from "../../base/json.js";
import { type Message, withoutTime } from "../../core/message.js";
import { parseTime } from "../../core/time.js";
import type { Provider } from "../../providers/provider.js";
import { providerFor } from "../../providers/index.js";
import { entryOf } from "../../search/message-entry.js";
import type { NewMessage } from "../../store/store.js";
import { counterFor } from "../../tokens/counter.js";
import { countInSlices } from "../../tokens/in-slices.js";
import type { Pausable } from "../../base/pace.js";

export interface Incoming {
  readonly messages?: readonly WireMessage[];
  readonly providerMessages?: ProviderMessages;
}

export interface IncomingOptions {
  readonly paths?: Readonly<Record<keyof Incoming, string>>;
  /** Tools whose names the provider may have been given in a mapped form. */
  readonly toolNames?: Iterable<string>;
  /** For messages that will be stored. Any other loses its `createdAt`, which no window shows. */
  readonly keepTimes?: boolean;
}

const USUAL_PATHS = { messages: "/messages", providerMessages: "/providerMessages" };
const MOST_ISSUES = 100;

/** A request's messages in our own shape: the provider's first, with their tools' own names. */
export function* readIncoming(
  { messages = [], providerMessages }: Incoming,
  options: IncomingOptions = {},
): Pausable<Message[]> {
  const { paths = USUAL_PATHS, toolNames = [], keepTimes } = options;
  const issues: Issue[] = [];
  for (const [index, message] of messages.entries()) {
    const field = misplacedField(message);
    if (field === undefined || issues.length === MOST_ISSUES) continue;
    const owner = field === "toolCalls" || field === "reasoning" ? "an assistant" : "a tool";
    issues.push({
      path: `${paths.messages}/${index}/${field}`,
      message: `Only ${owner} message can have ${field}.`,
    });
  }
  if (issues.length > 0)
    throw defectFrom("request-invalid", "A message has a field of another role.", issues);

  const own = messages.map((message, index): Message => {
    if (message.createdAt === undefined) return canonical(message);
    const createdAt = parseTime(message.createdAt, `${paths.messages}/${index}/createdAt`);
    return keepTimes ? { ...canonical(message), createdAt } : canonical(message);
  });
  if (!providerMessages) return own;
  const provider = providerFor(providerMessages.format);
  const read = yield* provider.readInSlices(providerMessages.messages, `${paths.providerMessages}/messages`);
  return [...withOwnToolNames(read, provider, toolNames).map(canonical), ...own];
}

function misplacedField({
  role,
  toolCalls,
  reasoning,
  toolCallId,
  isError,
}: WireMessage): string | undefined {
  if (role !== "assistant" && toolCalls?.length) return "toolCalls";
  // Other roles hold no reasoning there, but may hold the notes on their form that reading them left.
  const isNotes = reasoning?.blocks?.length && reasoning.blocks.every((block) => "slot" in block);
  if (role !== "assistant" && reasoning && !isNotes) return "reasoning";
  if (role !== "tool" && toolCallId) return "toolCallId";
  if (role !== "tool" && isError) return "isError";
  return undefined;
}

/** The same message has the same JSON, whichever way it came in. */
function canonical(given: WireMessage | Message): Message {
  const message: { -readonly [Key in keyof Message]: Message[Key] } = {
    role: given.role,
    content: given.content ?? "",
  };
  if (given.name !== undefined) message.name = given.name;
  if (given.toolCalls) message.toolCalls = given.toolCalls;
  if (given.toolCallId !== undefined) message.toolCallId = given.toolCallId;
  if (given.isError !== undefined) message.isError = given.isError;
  if (given.attachments) message.attachments = given.attachments;
  if (given.reasoning) message.reasoning = given.reasoning;
  return message;
}

/** Undoes the mapping of tool names that the provider refuses. */
export function withOwnToolNames(
  messages: Message[],
  provider: Provider,
  toolNames: Iterable<string>,
): Message[] {
  const ownNames = new Map<string, string>();
  for (const name of toolNames) {
    const mapped = provider.toolName(name.toWellFormed());
    if (mapped !== name) ownNames.set(mapped, name);
  }
  if (ownNames.size === 0) return messages;

  const own = (name: string): string => ownNames.get(name) ?? name;
  return messages.map((message) => {
    if (message.role === "tool" && message.name !== undefined) return { ...message, name: own(message.name) };
    if (!message.toolCalls) return message;
    return { ...message, toolCalls: message.toolCalls.map((call) => ({ ...call, name: own(call.name) })) };
  });
}

// Part of the stored format, since the count of a call's arguments is worked out from it.
const FRAMING_TOKENS = 4;

/** Messages with their counts, which are kept so that no later turn has to make them. */
export function* toStoredMessages(messages: readonly Message[]): Pausable<NewMessage[]> {
  const { count } = counterFor();
  const stored: NewMessage[] = [];
  for (const message of messages) {
    const contentTokens = yield* countInSlices(count, message.content);
    let tokens = contentTokens + FRAMING_TOKENS;
    for (const call of message.toolCalls ?? []) tokens += yield* countInSlices(count, call.arguments);
    stored.push({
      json: stringifyExact(withoutTime(message)),
      contentTokens,
      tokens,
      createdAt: message.createdAt,
      entry: yield* entryOf(message, contentTokens),
    });
    yield;
  }
  return stored;
}

/** A message as it was stored. The counter takes the counts that were kept with it. */
export function fromStoredMessage({ json, contentTokens, tokens }: NewMessage): Message {
  const message = parseExact(json) as Message;
  const counter = counterFor();
  if (message.content !== "") counter.remember(message.content, contentTokens);
  const [call, second] = message.toolCalls ?? [];
  if (call && !second) counter.remember(call.arguments, tokens - contentTokens - FRAMING_TOKENS);
  return message;
}
