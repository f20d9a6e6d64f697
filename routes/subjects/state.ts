import { VersionQuery } from "../../schemas/app.js";
import { PageQuery } from "../../schemas/common.js";
import { StatePage, StateParams, StateRequest, StateValue, SubjectParams } from "../../schemas/subject.js";
import { deleteState, listState, putState, readState } from "../../src/runtime/subjects/state.js";
import { callOf, NoContent, type Routes } from "../route.js";

const tags = ["Subjects"];
const block = { params: StateParams, querystring: VersionQuery };

export const stateRoutes: Routes = async (app, { runtime }) => {
  app.get(
    "/apps/:app/subjects/:subject/state",
    {
      config: { access: "any", defects: ["not-found"] },
      schema: {
        operationId: "listState",
        tags,
        summary: "List state",
        description: "Each state block for which the subject has a value, by name.",
        params: SubjectParams,
        querystring: PageQuery,
        response: { 200: StatePage },
      },
    },
    (request) => listState(runtime, request.params, request.query, callOf(request)),
  );

  app.get(
    "/apps/:app/subjects/:subject/state/:block",
    {
      config: { access: "any", defects: ["not-found"] },
      schema: {
        operationId: "getState",
        tags,
        summary: "Read a state block",
        description: "The value as it was sent.",
        ...block,
        response: { 200: StateValue },
      },
    },
    (request) => readState(runtime, { ...request.params, ...request.query }, callOf(request)),
  );

  app.put(
    "/apps/:app/subjects/:subject/state/:block",
    {
      config: {
        access: "run",
        defects: ["not-found", "state-invalid"],
        example: { value: { style: "brief" } },
      },
      schema: {
        operationId: "putState",
        tags,
        summary: "Set a state block",
        description:
          "Checks the value against the block's schema in `version`, then stores it for every version.",
        ...block,
        body: StateRequest,
        response: { 200: StateValue },
      },
    },
    (request) => putState(runtime, { ...request.params, ...request.query }, request.body, callOf(request)),
  );

  app.delete(
    "/apps/:app/subjects/:subject/state/:block",
    {
      config: { access: "run", defects: ["not-found"] },
      schema: {
        operationId: "deleteState",
        tags,
        summary: "Clear a state block",
        description: "Later windows leave the block out. It succeeds where the block has no value.",
        ...block,
        response: { 204: NoContent },
      },
    },
    async (request, reply) => {
      await deleteState(runtime, { ...request.params, ...request.query }, callOf(request));
      return reply.code(204).send(undefined);
    },
  );
};
