import { Summary } from "../schemas/message.js";
import {
  Appended,
  AppendRequest,
  MessagePage,
  MessageQuery,
  Session,
  SessionParams,
} from "../schemas/session.js";
import {
  appendMessages,
  deleteSession,
  listMessages,
  putSummary,
  readSession,
  readSummary,
} from "../src/runtime/sessions/sessions.js";
import { callOf, NoContent, type Routes } from "./route.js";

const tags = ["Sessions"];
const params = SessionParams;

export const sessionRoutes: Routes = async (app, { runtime }) => {
  app.get(
    "/apps/:app/sessions/:session",
    {
      config: { access: "any", defects: ["not-found"] },
      schema: {
        operationId: "getSession",
        tags,
        summary: "Read a session",
        description: "Whom it belongs to, how long it is, and its summary.",
        params,
        response: { 200: Session },
      },
    },
    (request) => readSession(runtime, request.params, callOf(request)),
  );

  app.delete(
    "/apps/:app/sessions/:session",
    {
      config: { access: "admin", defects: ["not-found"] },
      schema: {
        operationId: "deleteSession",
        tags,
        summary: "Delete a session",
        description:
          "Removes its messages, its summaries and the windows of its turns. The name is then free.",
        params,
        response: { 204: NoContent },
      },
    },
    async (request, reply) => {
      await deleteSession(runtime, request.params, callOf(request));
      return reply.code(204).send(undefined);
    },
  );

  app.get(
    "/apps/:app/sessions/:session/messages",
    {
      config: { access: "any", defects: ["not-found"] },
      schema: {
        operationId: "listMessages",
        tags,
        summary: "List messages",
        description:
          "Oldest first, whole and unrepaired. A page of very long messages ends early. " +
          "To read a receipt's `droppedRange`, " +
          "give its `fromSeq` less one as `afterSeq`, and its `throughSeq`.",
        params,
        querystring: MessageQuery,
        response: { 200: MessagePage },
      },
    },
    (request) => listMessages(runtime, request.params, request.query, callOf(request)),
  );

  app.post(
    "/apps/:app/sessions/:session/messages",
    {
      config: {
        access: "run",
        idempotent: true,
        defects: ["not-found", "conflict", "format-unsupported"],
        example: {
          subject: "ada",
          messages: [
            { role: "user", content: "Note that Lisbon is in May." },
            { role: "assistant", content: "Noted." },
          ],
        },
      },
      schema: {
        operationId: "appendMessages",
        tags,
        summary: "Append messages",
        description:
          "Adds all of them, in order, or none. A new session is created, and belongs to the `subject` given. " +
          "Use it to import a conversation; finishing a turn appends that turn's messages by itself.",
        params,
        body: AppendRequest,
        response: { 201: Appended },
      },
    },
    async (request, reply) => {
      const appended = await appendMessages(runtime, request.params, request.body, callOf(request));
      return reply.code(201).send(appended);
    },
  );

  app.get(
    "/apps/:app/sessions/:session/summary",
    {
      config: { access: "any", defects: ["not-found"] },
      schema: {
        operationId: "getSummary",
        tags,
        summary: "Read the summary",
        description: "The session's latest summary.",
        params,
        response: { 200: Summary },
      },
    },
    (request) => readSummary(runtime, request.params, callOf(request)),
  );

  app.put(
    "/apps/:app/sessions/:session/summary",
    {
      config: {
        access: "run",
        defects: ["not-found"],
        example: { text: "Ada is planning a trip to Lisbon in May.", throughSeq: 2 },
      },
      schema: {
        operationId: "putSummary",
        tags,
        summary: "Set the summary",
        description:
          "In later windows it stands in for the messages up to `throughSeq`, which stay stored. " +
          "It replaces the summary before it, so it should cover the session from its start.",
        params,
        body: Summary,
        response: { 200: Summary },
      },
    },
    (request) => putSummary(runtime, request.params, request.body, callOf(request)),
  );
};
