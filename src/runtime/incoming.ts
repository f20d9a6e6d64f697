import type { Message as WireMessage, ProviderMessages } from "../../schemas/message.js";
import { defectFrom, type Issue } from "../core/defect.js";
import { stringifyExact } from "../core/json.js";
import type { Message } from "../core/message.js";
import type { Provider } from "../providers/provider.js";
import { providerFor } from "../providers/index.js";
import type { NewMessage } from "../store/store.js";
import { counterFor, withCountingBreaks } from "../tokens/counter.js";
import { letOthersRun } from "../tokens/pace.js";

export interface Incoming {
  readonly messages?: readonly WireMessage[];
  readonly providerMessages?: ProviderMessages;
}

export interface IncomingOptions {
  readonly paths?: Readonly<Record<keyof Incoming, string>>;
  /** Tools whose names the provider may have been given in a mapped form. */
  readonly toolNames?: Iterable<string>;
}

const USUAL_PATHS = { messages: "/messages", providerMessages: "/providerMessages" };
const MOST_ISSUES = 100;

/** A request's messages in our own shape: the provider's first, with their tools' own names. */
export function readIncoming(
  { messages = [], providerMessages }: Incoming,
  options: IncomingOptions = {},
): Message[] {
  const { paths = USUAL_PATHS, toolNames = [] } = options;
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

  const own = messages.map(canonical);
  if (!providerMessages) return own;
  const provider = providerFor(providerMessages.format);
  const read = provider.readMessages(providerMessages.messages, `${paths.providerMessages}/messages`);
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
  if (role !== "assistant" && reasoning) return "reasoning";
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

const MESSAGES_A_SLICE = 500;
const FRAMING_TOKENS = 4;

/** Messages with their counts, which are kept so that no later turn has to make them. */
export async function toStoredMessages(messages: readonly Message[]): Promise<NewMessage[]> {
  const { count } = counterFor();
  const stored: NewMessage[] = [];
  const storeUpTo = (end: number): void => {
    for (const message of messages.slice(stored.length, end)) {
      const contentTokens = count(message.content);
      const calls = (message.toolCalls ?? []).reduce((sum, call) => sum + count(call.arguments), 0);
      stored.push({
        json: stringifyExact(message),
        contentTokens,
        tokens: contentTokens + calls + FRAMING_TOKENS,
      });
    }
  };
  for (let end = MESSAGES_A_SLICE; stored.length < messages.length; end += MESSAGES_A_SLICE) {
    if (stored.length > 0) await letOthersRun();
    await withCountingBreaks(() => storeUpTo(end));
  }
  return stored;
}
