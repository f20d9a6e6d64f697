import type { TurnRequest } from "../../../schemas/turn.js";
import { assemble } from "../../core/assemble.js";
import { defectAt } from "../../core/defect.js";
import type { Scope } from "../../core/definition.js";
import { parseTime } from "../../core/time.js";
import { offerTools } from "../../core/tools.js";
import { shareTimeLimit } from "../../definition/index.js";
import { withCountingBreaks, runStage } from "../run-sliced.js";
import type { Runtime } from "../runtime.js";
import { readEarlier } from "../sources/sources.js";
import { Tail } from "../sources/stored-conversation.js";
import type { SubjectView } from "../sources/subject-view.js";
import { type Opening, writeOpening } from "../../window/opening.js";
import { limitOf, type Plan, writerFor } from "../../window/plan.js";
import type { Window } from "../../window/window.js";
import { type Conversation, renderAhead } from "../../window/write-past.js";

/** All that a turn's first window is made from, whether it is read now or as a recorded turn saw it. */
export interface Composition extends Pick<Opening, "plan" | "factor" | "summary" | "cutPoint" | "previous"> {
  readonly id: string;
  readonly request: TurnRequest;
  readonly scope: Scope;
  /** The server's clock. */
  readonly now: number;
  readonly subject: { readonly name?: string; readonly view: SubjectView };
  readonly conversation: Conversation;
  /** Where the conversation is a stored one. */
  readonly sessionId?: string;
}

/** Assembles the sections once, then fits them, reading further back in the session if there is room for more. */
export async function compose(
  runtime: Runtime,
  parts: Composition,
): Promise<{ window: Window; conversation: Conversation }> {
  const { plan, request, scope, subject, sessionId } = parts;
  const { brief, attachments, session } = request;
  if (brief === undefined && (plan.target.format !== "messages" || attachments?.length)) {
    const message = 'Send the user\'s message as brief. Only format "messages" can do without one.';
    throw defectAt("request-invalid", "/brief", message);
  }
  if (plan.target.rawRequest && plan.target.format === undefined) {
    throw defectAt("request-invalid", "/rawRequest", "There is no request body without a format. Name one.");
  }

  const { definition } = plan.version;
  const now = request.now === undefined ? parts.now : parseTime(request.now, "/now");
  const { draft, tools } = await runStage(() =>
    shareTimeLimit(() => ({
      draft: assemble({
        definition,
        agent: plan.agent,
        scope,
        request,
        storedState: subject.view.state,
        now,
      }),
      tools: offerTools(definition, plan.agent, scope, request),
    })),
  );
  const opening: Opening = {
    identity: { id: parts.id, session, subject: subject.name, brief, attachments },
    plan,
    writer: writerFor(runtime.caches, plan, tools),
    factor: parts.factor,
    draft,
    tools,
    memory: await subject.view.memoryFor(definition.workspace, brief ?? ""),
    summary: parts.summary,
    cutPoint: parts.cutPoint,
    previous: parts.previous,
  };

  const derivesCut = plan.target.layout === "cache" && session === undefined;
  const reach = derivesCut
    ? { tokens: Infinity }
    : { tokens: limitOf(plan), messages: plan.memoryWindow, fromSeq: parts.cutPoint?.fromSeq };
  let { conversation } = parts;
  for (let tokens = Math.ceil(tokensToRead(plan) / 4) || 1; ; tokens *= 2) {
    await renderAhead(conversation, opening.writer, reach);
    const window = await withCountingBreaks(() => writeOpening(runtime.caches, opening, conversation));
    if (window !== "needs-earlier") return { window, conversation };
    if (!(conversation instanceof Tail) || session === undefined || sessionId === undefined) {
      throw new Error("Only a stored conversation can have messages that were not read.");
    }
    conversation = await readEarlier(runtime, { name: session, id: sessionId }, conversation, tokens);
  }
}

const TOKENS_IN_A_LONG_MESSAGE = 300;

/** How much of a stored conversation to read at first: what can fit, unless views or caps shrink it. */
export function tokensToRead(plan: Plan): number {
  return Math.max(0, Math.min(limitOf(plan), (plan.memoryWindow ?? Infinity) * TOKENS_IN_A_LONG_MESSAGE));
}
