import { Summary } from "../../schemas/message.js";
import { SessionParams } from "../../schemas/session.js";
import { SummaryAsk, SummaryChange, SummaryRequest } from "../../schemas/summary.js";
import { requestSummary } from "../../src/runtime/summaries/request.js";
import { putSummary, readSummary } from "../../src/runtime/summaries/summary.js";
import { callOf, type Routes } from "../route.js";

const tags = ["Sessions"];
const params = SessionParams;

export const summaryRoutes: Routes = async (app, { runtime }) => {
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
        defects: ["not-found", "conflict"],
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
        body: SummaryChange,
        response: { 200: Summary },
      },
    },
    (request) => putSummary(runtime, request.params, request.body, callOf(request)),
  );

  app.post(
    "/apps/:app/sessions/:session/summary/requests",
    {
      config: {
        access: "run",
        defects: ["not-found", "window-overflow", "format-unsupported"],
        example: { format: "openai-chat", model: "gpt-4o-mini", throughSeq: 2 },
      },
      schema: {
        operationId: "requestSummary",
        tags,
        summary: "Get the request for a summary",
        description:
          "A fitted body that asks a model for the summary so far and the next messages as one summary. " +
          "Send it, then set the summary to the reply's text, with `throughSeq` and `basedOn`. Nothing is stored.",
        params,
        body: SummaryAsk,
        response: { 200: SummaryRequest },
      },
    },
    (request) => requestSummary(runtime, request.params, request.body, callOf(request)),
  );
};
