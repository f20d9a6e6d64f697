import type { TurnRequest } from "../../../schemas/turn.js";
import { paced } from "../../base/pace.js";
import type { Message } from "../../core/message.js";
import type { Repair } from "../../core/receipt.js";
import { providerFor } from "../../providers/index.js";
import type { Plan } from "../../window/plan.js";
import { type Incoming, readIncoming, withOwnToolNames } from "../sessions/incoming.js";
import type { RecordedTurn } from "./recorded.js";

interface TurnSoFar {
  readonly opened: TurnRequest;
  readonly plan: Plan;
  readonly loop: { readonly messages: readonly Message[] };
}

/** What a step or a finish adds to a turn, with the names and ids that the last window changed put back. */
export async function readLoopMessages(
  turn: RecordedTurn,
  request: Incoming,
  { opened, plan, loop }: TurnSoFar,
): Promise<Message[]> {
  let messages = await paced(readIncoming(request, { keepTimes: true }));
  const format = turn.latest.record.target.format ?? "messages";
  const mappedBy = format === "messages" ? request.providerMessages?.format : format;
  const own = opened.tools?.map(({ name }) => name) ?? [];
  // An app may have thousands of tools, so their names are mapped only for a name that is none of them.
  const isStrange = ({ name }: { readonly name?: string }): boolean =>
    name !== undefined && !plan.version.definition.tools.has(name) && !own.includes(name);
  if (
    mappedBy &&
    messages.some((each) => (each.role === "tool" && isStrange(each)) || each.toolCalls?.some(isStrange))
  ) {
    const { tools = [], offerTools = [] } = plan.agent ?? {};
    messages = withOwnToolNames(messages, providerFor(mappedBy), [...tools, ...offerTools, ...own]);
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
