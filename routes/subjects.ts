import { AppParams } from "../schemas/app.js";
import { NameQuery } from "../schemas/session.js";
import { SubjectExport, SubjectPage, SubjectParams } from "../schemas/subject.js";
import { eraseSubject, exportSubject, listSubjects } from "../src/runtime/subjects/subjects.js";
import { callOf, NoContent, type Routes, streamJson } from "./route.js";
import { memoryRoutes } from "./subjects/memory.js";
import { searchRoutes } from "./subjects/search.js";
import { stateRoutes } from "./subjects/state.js";

const tags = ["Subjects"];
const params = SubjectParams;

export const subjectRoutes: Routes = async (app, { runtime }) => {
  await app.register(memoryRoutes, { runtime });
  await app.register(searchRoutes, { runtime });
  await app.register(stateRoutes, { runtime });

  app.get(
    "/apps/:app/subjects",
    {
      config: { access: "read", defects: ["not-found"] },
      schema: {
        operationId: "listSubjects",
        tags,
        summary: "List subjects",
        description: "By name: each that has a session or a turn, or has had memory or state.",
        params: AppParams,
        querystring: NameQuery,
        response: { 200: SubjectPage },
      },
    },
    (request) => listSubjects(runtime, request.params.app, request.query, callOf(request)),
  );

  app.get(
    "/apps/:app/subjects/:subject",
    {
      config: { access: "read", defects: ["not-found"] },
      schema: {
        operationId: "exportSubject",
        tags,
        summary: "Export a subject",
        description:
          "The subject's memory, state, sessions and windows, as one streamed JSON document. " +
          "If the store fails midway the connection is broken, so a document that parses is complete.",
        params,
        response: { 200: SubjectExport },
      },
    },
    async (request, reply) =>
      streamJson(reply, await exportSubject(runtime, request.params, callOf(request))),
  );

  app.delete(
    "/apps/:app/subjects/:subject",
    {
      config: { access: "admin", defects: ["not-found"] },
      schema: {
        operationId: "eraseSubject",
        tags,
        summary: "Erase a subject",
        description:
          "Removes the subject's memory, state, sessions and windows for good. " +
          "It succeeds where nothing is held, so it can be sent again.",
        params,
        response: { 204: NoContent },
      },
    },
    async (request, reply) => {
      await eraseSubject(runtime, request.params, callOf(request));
      return reply.code(204).send(undefined);
    },
  );
};
