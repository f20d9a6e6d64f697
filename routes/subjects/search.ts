import { SearchPage, SearchQuery } from "../../schemas/search.js";
import { SubjectParams } from "../../schemas/subject.js";
import { searchSubject } from "../../src/runtime/recall/search.js";
import { callOf, type Routes } from "../route.js";

export const searchRoutes: Routes = async (app, { runtime }) => {
  app.get(
    "/apps/:app/subjects/:subject/search",
    {
      config: { access: "any", defects: ["not-found"] },
      schema: {
        operationId: "searchSubject",
        tags: ["Subjects"],
        summary: "Search a subject's messages",
        description: "The messages of all its sessions that match, the best first, up to 1,000 in all.",
        params: SubjectParams,
        querystring: SearchQuery,
        response: { 200: SearchPage },
      },
    },
    (request) => searchSubject(runtime, request.params, request.query, callOf(request)),
  );
};
