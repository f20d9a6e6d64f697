import type { Connection, Reply } from "../measure/connection.js";
import type { Job } from "../measure/load.js";
import { type ChatMessage, toMullion } from "./chat.js";
import { newBrief, newExchange, type Size } from "./conversations.js";
import { corpus } from "./corpus.js";

export const PAYLOADS = ["default", "openai-chat"] as const;
export type Payload = (typeof PAYLOADS)[number];

export interface Shape {
  readonly size: Size;
  readonly payload: Payload;
}

export const APP = "default";
export const AGENT = "support";

export const definition = {
  ambient: {
    scope: {
      type: "object",
      required: ["displayName", "plan"],
      properties: { displayName: { type: "string" }, plan: { enum: ["basic", "gold"] } },
    },
    sections: [
      { id: "identity", text: "You are helping {{ scope.displayName }}, a {{ scope.plan }} member." },
    ],
  },
  agents: { [AGENT]: { prompt: corpus.instructions } },
};

const OUTPUT_TOKENS = 1_024;

export const subjectOf = (session: string): string => `owner-of-${session}`;

/** All of a turn's request but the brief. */
export function turnFields({ size, payload }: Shape, session?: string) {
  return {
    agent: AGENT,
    scope: { displayName: `Customer ${session ?? "at the desk"}`, plan: "gold" },
    session,
    subject: session && subjectOf(session),
    budget: { contextTokens: size.windowTokens + OUTPUT_TOKENS, outputTokens: OUTPUT_TOKENS },
    ...(payload === "openai-chat" && { format: payload, model: "gpt-4.1" }),
  };
}

export function heldFields(shape: Shape, messages: readonly ChatMessage[]): object {
  return shape.payload === "default"
    ? { ...turnFields(shape), history: messages.map(toMullion) }
    : { ...turnFields(shape), providerHistory: { format: shape.payload, messages } };
}

/** Encodes all but the brief once. */
export function turnSender(fields: object): (connection: Connection, brief?: string) => Promise<Reply> {
  const start = Buffer.from(`${JSON.stringify(fields).slice(0, -1)},"brief":`);
  return (connection, brief = newBrief()) =>
    connection.send({
      method: "POST",
      path: "/turns",
      body: [start, `${JSON.stringify(brief)}}`],
      status: 201,
    });
}

export function inRotation(jobs: readonly Job[]): Job {
  let next = 0;
  return (connection) => (jobs[next++ % jobs.length] as Job)(connection);
}

/** Opens a turn on each session in rotation. The sessions do not grow. */
export function openedTurns(shape: Shape, sessions: readonly string[]): Job {
  return inRotation(sessions.map((session) => turnSender(turnFields(shape, session))));
}

/** Opens a turn on each session in rotation, and finishes it with the rest of a new exchange. */
export function finishedTurns(
  shape: Shape,
  sessions: readonly string[],
  onExchange?: (exchange: readonly ChatMessage[]) => void,
): Job {
  let place = 0;
  function jobFor(session: string): Job {
    const open = turnSender(turnFields(shape, session));
    return async (connection) => {
      const exchange = newExchange(place++);
      const [user, ...loop] = exchange;
      const reply = await open(connection, user?.content ?? undefined);
      const path = `/turns/${/"id":"([^"]+)"/.exec(reply.start)?.[1]}/finish`;
      const body = [JSON.stringify({ messages: loop.map(toMullion) })];
      await connection.send({ method: "POST", path, body, status: 200 });
      onExchange?.(exchange);
      return reply;
    };
  }
  return inRotation(sessions.map(jobFor));
}

export const PAGE = 50;

/** Reads the newest page of turns under each filter in rotation. */
export function listings(filters: readonly string[]): Job {
  return inRotation(
    filters.map((filter) => (connection) => {
      return connection.send({
        method: "GET",
        path: `/turns?app=${APP}&limit=${PAGE}${filter}`,
        status: 200,
      });
    }),
  );
}
