import { AppParams } from "../schemas/app.js";
import {
  ForkRequest,
  Session,
  SessionChange,
  SessionPage,
  SessionParams,
  SessionQuery,
} from "../schemas/session.js";
import { forkSession } from "../src/runtime/sessions/forks.js";
import { changeSession, deleteSession, listSessions, readSession } from "../src/runtime/sessions/sessions.js";
import { callOf, NoContent, type Routes } from "./route.js";
import { messageRoutes } from "./sessions/messages.js";
import { summaryRoutes } from "./sessions/summary.js";

const tags = ["Sessions"];
const params = SessionParams;

export const sessionRoutes: Routes = async (app, { runtime }) => {
  app.get(
    "/apps/:app/sessions",
    {
      config: { access: "any", defects: ["not-found"] },
      schema: {
        operationId: "listSessions",
        tags,
        summary: "List sessions",
        description: "The latest activity first: a finished turn, an append, or a summary that you set.",
        params: AppParams,
        querystring: SessionQuery,
        response: { 200: SessionPage },
      },
    },
    (request) => listSessions(runtime, request.params.app, request.query, callOf(request)),
  );

  app.get(
    "/apps/:app/sessions/:session",
    {
      config: { access: "any", defects: ["not-found"] },
      schema: {
        operationId: "getSession",
        tags,
        summary: "Read a session",
        description: "Whom it belongs to, its title, how long it is, and its summary.",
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

  app.patch(
    "/apps/:app/sessions/:session",
    {
      config: { access: "run", defects: ["not-found"], example: { title: "Lisbon in May" } },
      schema: {
        operationId: "updateSession",
        tags,
        summary: "Name a session",
        description: "Sets its title. It keeps its place in the list.",
        params,
        body: SessionChange,
        response: { 200: Session },
      },
    },
    (request) => changeSession(runtime, request.params, request.body, callOf(request)),
  );

  app.post(
    "/apps/:app/sessions/:session/forks",
    {
      config: {
        access: "run",
        idempotent: true,
        defects: ["not-found", "conflict"],
        example: { session: "chat-2" },
      },
      schema: {
        operationId: "forkSession",
        tags,
        summary: "Fork a session",
        description:
          "Makes a new session of the same subject that starts with this one's messages, and outlives it.",
        params,
        body: ForkRequest,
        response: { 201: Session },
      },
    },
    async (request, reply) =>
      reply.code(201).send(await forkSession(runtime, request.params, request.body, callOf(request))),
  );

  await app.register(messageRoutes, { runtime });
  await app.register(summaryRoutes, { runtime });
};
