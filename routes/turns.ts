import type { FastifyReply } from "fastify";
import { TurnParams as params } from "../schemas/common.js";
import {
  Finished,
  FinishRequest,
  RecordedTurn,
  StepRequest,
  Turn,
  TurnPage,
  TurnQuery,
  TurnReadQuery,
  TurnRequest,
} from "../schemas/turn.js";
import {
  deleteTurn,
  finishTurn,
  listTurns,
  openTurn,
  streamTurn,
  stepTurn,
} from "../src/runtime/turns/index.js";
import { turnHistoryForm } from "../src/runtime/turns/history-form.js";
import type { Metrics } from "./pipeline/metrics.js";
import {
  callOf,
  NoContent,
  OPENING_DEFECTS,
  type Routes,
  sendLazyJson,
  streamJson,
  WINDOW_DEFECTS,
} from "./route.js";
import { stepRoutes } from "./steps.js";
import { FINISH_REQUEST, FINISHED, STEP_REQUEST, TURN, TURN_REQUEST } from "./turn-examples.js";

const tags = ["Turns"];

export const turnRoutes: Routes<{ metrics: Metrics }> = async (app, { runtime, metrics }) => {
  async function sendWindow(
    reply: FastifyReply,
    window: Awaited<ReturnType<typeof openTurn>>,
    status: number,
  ): Promise<void> {
    metrics.countWindow(window);
    if (reply.request.tracked) reply.request.tracked.logged = { app: window.app, turn: window.id };
    await sendLazyJson(reply, window, status);
  }

  app.post(
    "/turns",
    {
      config: {
        access: "run",
        idempotent: true,
        defects: [...OPENING_DEFECTS, "deliverable-invalid"],
        historyForm: (request) => turnHistoryForm(runtime, callOf(request)),
        example: TURN_REQUEST,
        exampleAnswer: TURN,
      },
      schema: {
        operationId: "openTurn",
        tags,
        summary: "Open a turn",
        description:
          "Checks the scope, assembles a window, fits it to the budget and records it. " +
          "The answer comes once the window is durable. With `dryRun`, nothing is recorded.",
        body: TurnRequest,
        response: { 200: Turn, 201: Turn },
      },
    },
    async (request, reply) => {
      const turn = await openTurn(runtime, request.body, { wantsBytes: true, ...callOf(request) });
      await sendWindow(reply, turn, request.body.dryRun ? 200 : 201);
    },
  );

  app.post(
    "/turns/:id/steps",
    {
      config: {
        access: "run",
        idempotent: true,
        defects: WINDOW_DEFECTS,
        example: STEP_REQUEST,
      },
      schema: {
        operationId: "stepTurn",
        tags,
        summary: "Add tool calls and their results",
        description: "Answers the next window of the tool loop, with the same system text and tools.",
        params,
        body: StepRequest,
        response: { 201: Turn },
      },
    },
    async (request, reply) => {
      const step = await stepTurn(runtime, request.params.id, request.body, callOf(request));
      await sendWindow(reply, step, 201);
    },
  );

  app.post(
    "/turns/:id/finish",
    {
      config: {
        access: "run",
        idempotent: true,
        bodyOptional: true,
        defects: ["not-found", "conflict", "deliverable-invalid", "format-unsupported"],
        example: FINISH_REQUEST,
        exampleAnswer: FINISHED,
      },
      schema: {
        operationId: "finishTurn",
        tags,
        summary: "Finish a turn",
        description: "Checks the deliverable, then appends the brief and the whole loop to the session.",
        params,
        body: FinishRequest,
        response: { 200: Finished },
      },
    },
    (request) => finishTurn(runtime, request.params.id, request.body, callOf(request)),
  );

  app.get(
    "/turns",
    {
      config: { access: "read" },
      schema: {
        operationId: "listTurns",
        tags,
        summary: "List turns",
        description: "Recorded turns that match every filter given, newest first.",
        querystring: TurnQuery,
        response: { 200: TurnPage },
      },
    },
    (request) => listTurns(runtime, request.query, callOf(request)),
  );

  app.get(
    "/turns/:id",
    {
      config: { access: "read", defects: ["not-found"] },
      schema: {
        operationId: "getTurn",
        tags,
        summary: "Read a turn",
        description: "The window as it was answered, with the text of its sections, its input and its steps.",
        params,
        querystring: TurnReadQuery,
        response: { 200: RecordedTurn },
      },
    },
    async (request, reply) =>
      streamJson(reply, await streamTurn(runtime, request.params.id, callOf(request), request.query)),
  );

  await app.register(stepRoutes, { runtime });

  app.delete(
    "/turns/:id",
    {
      config: { access: "admin", defects: ["not-found"] },
      schema: {
        operationId: "deleteTurn",
        tags,
        summary: "Delete a turn",
        description: "Removes its windows. Messages that it appended to a session stay there.",
        params,
        response: { 204: NoContent },
      },
    },
    async (request, reply) => {
      await deleteTurn(runtime, request.params.id, callOf(request));
      return reply.code(204).send(undefined);
    },
  );
};
