import { z } from "zod";
import { AppParams } from "../schemas/app.js";
import { Name } from "../schemas/common.js";
import {
  AdviceList,
  AdviceQuery,
  Feedback,
  FeedbackRequest,
  UsageQuery,
  UsageReport,
} from "../schemas/usage.js";
import { advise } from "../src/runtime/usage/advice/advise.js";
import { addFeedback } from "../src/runtime/usage/feedback.js";
import { readUsageReport } from "../src/runtime/usage/usage-report.js";
import { callOf, type Routes } from "./route.js";

const tags = ["Usage"];

export const usageRoutes: Routes = async (app, { runtime }) => {
  app.post(
    "/turns/:id/feedback",
    {
      config: { access: "run", defects: ["not-found"], example: { name: "thumbs", value: 1 } },
      schema: {
        operationId: "addFeedback",
        tags,
        summary: "Rate a turn",
        description:
          "At any time, finished or not. It replaces the turn's earlier feedback of the same name.",
        params: z.object({ id: Name.describe("The turn's id.") }),
        body: FeedbackRequest,
        response: { 201: Feedback },
      },
    },
    async (request, reply) =>
      reply.code(201).send(await addFeedback(runtime, request.params.id, request.body, callOf(request))),
  );

  app.get(
    "/apps/:app/usage",
    {
      config: { access: "read", defects: ["not-found"] },
      schema: {
        operationId: "readUsage",
        tags,
        summary: "Total an app's tokens, cost and feedback",
        description: "The sum of the turns that are kept. Each counts whole, at the time that it opened.",
        params: AppParams,
        querystring: UsageQuery,
        response: { 200: UsageReport },
      },
    },
    (request) => readUsageReport(runtime, request.params.app, request.query, callOf(request)),
  );

  app.get(
    "/apps/:app/advice",
    {
      config: { access: "read", defects: ["not-found"] },
      schema: {
        operationId: "readAdvice",
        tags,
        summary: "Find settings that would save tokens or keep more",
        description:
          "Assembles recent turns again under other settings. No model is called and nothing is recorded.",
        params: AppParams,
        querystring: AdviceQuery,
        response: { 200: AdviceList },
      },
    },
    (request) => advise(runtime, request.params.app, request.query, callOf(request)),
  );
};
