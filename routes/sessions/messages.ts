import { Appended, AppendRequest, MessagePage, MessageQuery, SessionParams } from "../../schemas/session.js";
import { appendMessages, listMessages } from "../../src/runtime/sessions/messages.js";
import { callOf, type Routes } from "../route.js";

const tags = ["Sessions"];
const params = SessionParams;

export const messageRoutes: Routes = async (app, { runtime }) => {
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
};
