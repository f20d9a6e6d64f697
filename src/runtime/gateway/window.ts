/** Says a client's request in the terms of `openTurn` and `stepTurn`, which decide all about its window. */
import type { Message as WireMessage } from "../../../schemas/message.js";
import type { TurnRequest } from "../../../schemas/turn.js";
import { letOthersRun, paced } from "../../base/pace.js";
import type { ClientBody } from "../../core/client.js";
import { Defect } from "../../core/defect.js";
import { opensExchange } from "../../core/message.js";
import type { Warning } from "../../core/receipt.js";
import type { Settings } from "../../core/settings.js";
import { omit } from "../../providers/members.js";
import type { Call } from "../access.js";
import type { Runtime } from "../runtime.js";
import { type Answer, openTurn, stepTurn } from "../turns/index.js";
import { findAskers, type Prints, printRequest, type Round, startOfRound } from "./awaited.js";
import type { ReadRequest } from "./request.js";
import { coveringSummary } from "./summary.js";

export interface Made {
  readonly window: Answer;
  /** 0 at the opening. */
  readonly step: number;
  readonly prints: Promise<Prints>;
}

/** `settings` are the agent's. */
export async function makeWindow(
  runtime: Runtime,
  request: ReadRequest,
  settings: Settings,
  call: Call,
): Promise<Made> {
  const print = () => paced(printRequest(request));
  const printed = startOfRound(request) === undefined ? undefined : await print();
  const stepped = printed?.round && (await step(runtime, request, settings, printed.round, call));
  const made = stepped ?? { window: await open(runtime, request, settings, call), step: 0 };
  // Where nothing has needed them yet, they are made while the model works.
  return { ...made, prints: letOthersRun().then(async () => (printed ?? (await print())).prints) };
}

async function step(runtime: Runtime, request: ReadRequest, settings: Settings, round: Round, call: Call) {
  const client = clientBody(request, settings);
  for (const { turnId, step: afterStep, record } of await findAskers(runtime, round)) {
    const messages =
      round.messages[0]?.role === "tool" ? [...record.messages, ...round.messages] : round.messages;
    const asked = {
      messages: messages as WireMessage[],
      afterStep,
      usage: record.usage,
      model: request.model,
      client,
    };
    try {
      // A retry of this very step gets its window again. Other results for the same calls are a conflict.
      const window = await stepTurn(runtime, turnId, asked, {
        ...call,
        idempotencyKey: `gateway ${afterStep}`,
      });
      return { window, step: afterStep + 1 };
    } catch (error) {
      if (!isOvertaken(error)) throw error;
    }
  }
  return undefined;
}

/** Whether the turn has gone on, or gone, while the client was away. */
export function isOvertaken(error: unknown): boolean {
  return error instanceof Defect && (error.defect === "conflict" || error.defect === "not-found");
}

async function open(runtime: Runtime, request: ReadRequest, settings: Settings, call: Call): Promise<Answer> {
  const { turn, format, model, system, messages, isStored } = request;
  // With a stored history every message is new, so none may be left before the brief.
  const at = isStored ? (opensExchange(messages[0]) ? 0 : -1) : messages.findLastIndex(opensExchange);
  const { content: brief, attachments, name, reasoning } = messages[at] ?? {};
  const history = isStored ? undefined : messages.slice(0, Math.max(at, 0));
  const caching = cacheSettings(request, settings);
  const asked = {
    ...turn,
    format,
    model,
    brief,
    attachments,
    history,
    summary: history && (await coveringSummary(runtime, turn, history)),
    tools:
      (caching.layout ?? settings.layout) === "cache" ? request.tools.map(withoutMark) : [...request.tools],
    builtins: [],
    ...caching,
    client: {
      ...clientBody(request, settings),
      system,
      briefForm: (name ?? reasoning) === undefined ? undefined : { name, reasoning },
      loop: messages.slice(at + 1),
    },
  };
  return openTurn(runtime, asked as TurnRequest, call);
}

/** A client that marks its prompt for the cache asks for the layout in which our own marks do that. */
function cacheSettings(
  { cacheMarks }: ReadRequest,
  { layout, conversation }: Settings,
): Pick<Settings, "layout" | "cacheTtl"> {
  if (cacheMarks.length === 0 || layout === "system" || conversation === "system") return {};
  return { layout: "cache", cacheTtl: cacheMarks.some(({ ttl }) => ttl === "1h") ? "1h" : undefined };
}

/** The layout uses all the marks that a body may have, and its first covers the tools. */
function withoutMark(tool: ReadRequest["tools"][number]): typeof tool {
  const { written } = tool;
  return { ...tool, written: written && { ...written, item: omit(written.item, ["cache_control"]) } };
}

function clientBody(request: ReadRequest, settings: Settings): ClientBody {
  const { format, fields, providerTools, outputTokens, heldBy } = request;
  const warnings: Warning[] = [];
  if (heldBy !== undefined) {
    const message = `The provider holds a part of the prompt (${heldBy}), which is not counted, fitted or recorded.`;
    warnings.push({ code: "provider-holds-prompt", message });
  }
  if (settings.builtins?.length) {
    const message =
      "The agent's builtins are not offered: through the gateway, every call goes to the client.";
    warnings.push({ code: "builtins-not-offered", message });
  }
  if (request.cacheMarks.length > 0 && !cacheSettings(request, settings).layout) {
    const message = 'The client\'s cache marks are left out. Give the agent the layout "cache" to have some.';
    warnings.push({ code: "cache-marks-omitted", message });
  }
  return { format, fields, providerTools, outputTokens, heldBy, warnings };
}
