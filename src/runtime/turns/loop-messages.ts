import { paced } from "../../base/pace.js";
import type { Message, ToolCall } from "../../core/message.js";
import type { Repair } from "../../core/receipt.js";
import { providerFor } from "../../providers/index.js";
import { type Incoming, readIncoming, withOwnToolNames } from "../sessions/incoming.js";
import type { Progress } from "./progress.js";
import type { RecordedTurn } from "./recorded.js";

/** What a step or a finish adds to a turn, with the names and ids that the last window changed put back. */
export async function readLoopMessages(
  turn: RecordedTurn,
  request: Incoming,
  { loop, tools, catalogue }: Progress,
): Promise<Message[]> {
  let messages = await paced(readIncoming(request, { keepTimes: true }));
  const format = turn.latest.record.target.format ?? "messages";
  const mappedBy = format === "messages" ? request.providerMessages?.format : format;
  if (mappedBy && messages.some(({ role, toolCalls }) => role === "tool" || toolCalls)) {
    const toolNames = [...tools.declared, ...tools.added].map(({ name }) => name);
    // A catalogue is long, so its names are mapped only for a call that has none of them.
    const isStrange = ({ name }: ToolCall): boolean =>
      !catalogue?.tools.has(name) && !toolNames.includes(name);
    const offered = messages.some(({ toolCalls }) => toolCalls?.some(isStrange))
      ? catalogue?.tools.keys()
      : [];
    messages = withOwnToolNames(messages, providerFor(mappedBy), [...toolNames, ...(offered ?? [])]);
  }

  const idsIn = (some: readonly Message[]): string[] =>
    some.flatMap(({ toolCalls }) => toolCalls?.map(({ id }) => id) ?? []);
  const callIds = new Set(idsIn(messages));
  const isUnknown = ({ toolCallId }: Message): boolean =>
    toolCallId !== undefined && !callIds.has(toolCallId);
  if (messages.some(isUnknown)) for (const id of idsIn(loop.messages)) callIds.add(id);
  if (!messages.some(isUnknown)) return messages;

  const repairs = await turn.latestRepairs();
  return messages.map((message) => {
    if (!isUnknown(message)) return message;
    const unmapped = before(repairs, "call-id-mapped", message.toolCallId);
    return { ...message, toolCallId: before(repairs, "call-id-repeated", unmapped) };
  });
}

function before(repairs: readonly Repair[], code: string, id: string | undefined): string | undefined {
  return repairs.find((repair) => repair.code === code && repair.to === id)?.from ?? id;
}
