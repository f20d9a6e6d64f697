import { PageQuery, ResultParams, StepParams, TurnParams } from "../schemas/common.js";
import { Step, StepPage, WholeText } from "../schemas/turn.js";
import { listSteps, readHandle, readStep } from "../src/runtime/turns/index.js";
import { callOf, type Routes, sendJson } from "./route.js";

const tags = ["Turns"];
const config = { access: "read", defects: ["not-found"] } as const;

/** Reading a long turn a part at a time. */
export const stepRoutes: Routes = async (app, { runtime }) => {
  app.get(
    "/turns/:id/steps",
    {
      config,
      schema: {
        operationId: "listSteps",
        tags,
        summary: "List a turn's steps",
        description: "Each with its receipt and without its window, oldest first.",
        params: TurnParams,
        querystring: PageQuery,
        response: { 200: StepPage },
      },
    },
    (request) => listSteps(runtime, request.params.id, request.query, callOf(request)),
  );

  app.get(
    "/turns/:id/steps/:step",
    {
      config,
      schema: {
        operationId: "getStep",
        tags,
        summary: "Read one step",
        description: "Its window as it was answered, with the text of its sections and its input.",
        params: StepParams,
        response: { 200: Step },
      },
    },
    async (request, reply) => {
      const step = await readStep(runtime, request.params.id, request.params.step, callOf(request));
      sendJson(reply, await step.toBytes());
    },
  );

  app.get(
    "/turns/:id/results/:handle",
    {
      config,
      schema: {
        operationId: "getResult",
        tags,
        summary: "Read a folded or cut text",
        description: "All of the text that `read_result` would page through.",
        params: ResultParams,
        response: { 200: WholeText },
      },
    },
    (request) => readHandle(runtime, request.params.id, request.params.handle, callOf(request)),
  );
};
