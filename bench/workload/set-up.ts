import { randomBytes } from "node:crypto";
import type { Receipt } from "../../schemas/receipt.js";
import type { Server } from "../servers/process.js";
import { newBrief, newConversation } from "./conversations.js";
import { APP, subjectOf } from "./turns.js";

/** An untimed request, whose answer is read. */
export async function ask<T>(server: Server, method: string, path: string, body?: object): Promise<T> {
  const response = await fetch(`http://127.0.0.1:${server.port}${path}`, {
    method,
    ...(body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) }),
  });
  if (!response.ok)
    throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as T;
}

/** Stores the same new sessions in each server, and answers their names. */
export async function storeSessions(
  servers: readonly Server[],
  count: number,
  length: number,
): Promise<string[]> {
  // A store that is kept between runs has the sessions of earlier ones.
  const batch = randomBytes(3).toString("hex");
  const sessions = Array.from({ length: count }, (_, index) => `${batch}-${index}`);
  for (const [variant, session] of sessions.entries()) {
    const providerMessages = { format: "openai-chat", messages: newConversation(length, variant) };
    const body = { subject: subjectOf(session), providerMessages };
    for (const server of servers)
      await ask(server, "POST", `/apps/${APP}/sessions/${session}/messages`, body);
  }
  return sessions;
}

export interface Turn {
  readonly receipt: Pick<Receipt, "inputTokens" | "limitTokens" | "history">;
}

/** Opens a turn, and makes sure that it is the work it is said to be: a window that history overflows. */
export async function checkedTurn(server: Server, fields: object): Promise<Turn> {
  const turn = await ask<Turn>(server, "POST", "/turns", { ...fields, brief: newBrief() });
  const { inputTokens, limitTokens, history } = turn.receipt;
  if (inputTokens > limitTokens || history.kept === 0 || history.dropped === 0) {
    throw new Error(`This should be a full window: ${JSON.stringify({ inputTokens, limitTokens, history })}`);
  }
  return turn;
}
