/** How a request with tool results finds the turn that asked for them, with nothing kept in a process. */
import { createHash, hash } from "node:crypto";
import { parseExact, stringifyExact } from "../../base/json.js";
import { type Pausable, paced } from "../../base/pace.js";
import { instructionRole, type Message, type ToolCall } from "../../core/message.js";
import { objectIn } from "../../providers/slots.js";
import type { AwaitingCall } from "../../store/gateway/index.js";
import { hashValue } from "../idempotency.js";
import type { Runtime } from "../runtime.js";
import type { CallRecord } from "../turns/model-calls.js";
import type { ReadRequest } from "./request.js";

/** Hashes of what a request says. */
export interface Prints {
  /** All that must stay the same through a turn, but for the messages. */
  readonly setting: string;
  readonly messages: string;
  readonly isStored: boolean;
}

/** The results that end a request, with the reply that they answer. */
export interface Round {
  /** The prints of the request before it, if that is what the earlier messages were. */
  readonly before: Prints;
  readonly hasEarlier: boolean;
  readonly messages: readonly Message[];
}

export function* printRequest(request: ReadRequest): Pausable<{ prints: Prints; round?: Round }> {
  const { format, system, tools, providerTools, isStored, messages } = request;
  const { tags: _tags, ...turn } = request.turn;
  const written = tools.map((tool) => tool.written?.item);
  const setting = yield* hashValue([format, turn, system, written, providerTools, isStored]);
  const start = startOfRound(request);
  const digest = createHash("sha256");
  let round: Round | undefined;
  for (const [index, message] of messages.entries()) {
    if (index === start) {
      const before = { setting, isStored, messages: digest.copy().digest("base64url") };
      round = { before, hasEarlier: start > 0, messages: messages.slice(start) };
    }
    digest.update(stringifyExact(message));
    yield;
  }
  return { prints: { setting, isStored, messages: digest.digest("base64url") }, round };
}

/** Where a request ends in results: the place of the reply that they answer. */
export function startOfRound({ messages: all, saysBesideResults }: ReadRequest): number | undefined {
  const messages = saysBesideResults ? all.slice(0, -1) : all;
  const last = messages.findLastIndex((message) => !instructionRole(message));
  if (messages[last]?.role !== "tool") return undefined;
  const reply = messages.findLastIndex((message, at) => at < last && message.role !== "tool");
  if (messages[reply]?.role !== "assistant") return reply < 0 ? 0 : undefined;
  return messages.findLastIndex((message, at) => at < reply && message.role !== "assistant") + 1;
}

/** `calls` are ids, or the tools' names where the provider gives its calls none. */
export function awaitsOf(
  { setting, messages, isStored }: Prints,
  calls: readonly (string | undefined)[],
): string {
  // With a stored history, a client may leave out what it has sent before.
  return hash("sha256", JSON.stringify([setting, isStored || messages, calls.toSorted()]), "base64url");
}

/** A call whose reply the round answers. */
export interface Asker extends Omit<AwaitingCall, "json"> {
  readonly record: CallRecord;
}

/** Those still waiting come first. One that has had one step since may be seeing a retry. */
export async function findAskers(
  { store }: Runtime,
  { before, hasEarlier, messages }: Round,
): Promise<Asker[]> {
  const calls = callsOf(messages);
  const results = messages.filter(({ role }) => role === "tool");
  const answered = calls.length > 0 ? calls : results.map(({ toolCallId: id, name }) => ({ id, name }));
  const keys = (["id", "name"] as const).map((by) =>
    awaitsOf(
      before,
      answered.map((call) => call[by]),
    ),
  );
  const found = await Promise.all([...new Set(keys)].map((key) => store.gateway.findAwaiting(key)));

  const askers: Asker[] = [];
  const said = await paced(printCalls(calls));
  for (const { json, ...call } of found.flat()) {
    const record = parseExact(json) as CallRecord;
    if (call.latestStep > call.step + 1 || (hasEarlier && record.sent !== before.messages)) continue;
    if (calls.length === 0 || said === (await paced(printCalls(callsOf(record.messages)))))
      askers.push({ ...call, record });
  }
  return askers.sort((a, b) => a.latestStep - a.step - (b.latestStep - b.step));
}

export const callsOf = (messages: readonly Message[]): ToolCall[] =>
  messages.flatMap(({ toolCalls = [] }) => toolCalls);

/** Frameworks parse a call's arguments and write them again in their own way. */
function printCalls(calls: readonly ToolCall[]): Pausable<string> {
  return hashValue(
    calls.map((call) => [call.name, objectIn(call.arguments.trim() || "{}") ?? call.arguments]),
  );
}
