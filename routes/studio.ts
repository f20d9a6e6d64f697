import { ModelAnswer, ModelQuestion, StudioModel } from "../schemas/studio.js";
import type { RecordedTurn } from "../schemas/turn.js";
import { Defect, defectAt } from "../src/core/defect.js";
import { type JsonObject, parseExact } from "../src/base/json.js";
import { readTurn } from "../src/runtime/turns/index.js";
import { callOf, type RouteOptions, type Routes } from "./route.js";
import { askModel, type ModelEndpoint } from "./studio-model.js";
import { studioPages } from "./studio-pages.js";

export type { ModelEndpoint };

export interface StudioOptions extends RouteOptions {
  readonly model?: ModelEndpoint;
}

const tags = ["Studio"];

function latestBody(turn: RecordedTurn): JsonObject {
  const { format, request, requestJson } = turn.steps.at(-1) ?? turn;
  if (format !== "openai-chat") {
    throw defectAt(
      "format-unsupported",
      "/turn",
      "The endpoint takes openai-chat bodies. Run the turn with that format.",
    );
  }
  return request ?? (parseExact(requestJson!) as JsonObject);
}

export const studioRoutes: Routes<StudioOptions> = async (app, { runtime, model }) => {
  await app.register(studioPages);

  app.get(
    "/studio/model",
    {
      config: { access: "any" },
      schema: {
        operationId: "getStudioModel",
        tags,
        summary: "Learn whether Studio has a model to ask",
        description: "The operator sets one with `--model-url`.",
        response: { 200: StudioModel },
      },
    },
    async () => ({ available: model !== undefined, name: model?.name }),
  );

  app.post(
    "/studio/model/answers",
    {
      // It spends the operator's money, which a key that only runs turns has no call to do.
      config: {
        access: "admin",
        defects: ["not-found", "format-unsupported", "model-unavailable"],
        example: { turn: "0193f1c2-7a10-7c3e-9d41-5b8e2f6a9c07" },
      },
      schema: {
        operationId: "askStudioModel",
        tags,
        summary: "Send a turn's window to the operator's model",
        description: "Sends the latest window of a recorded turn to the endpoint that `--model-url` names.",
        body: ModelQuestion,
        response: { 200: ModelAnswer },
      },
    },
    async (request, reply) => {
      if (!model) throw new Defect("not-found", "No model is set. Start the server with --model-url.");
      const callerLeft = new AbortController();
      reply.raw.once("close", () => callerLeft.abort());

      const turn = parseExact(
        (await readTurn(runtime, request.body.turn, callOf(request))).json,
      ) as RecordedTurn;
      const body = latestBody(turn);
      const name = model.name ?? body.model;
      const { usage, ...answer } = await askModel(model, { ...body, model: name }, callerLeft.signal);
      // Another model's bill, reported for this turn, would skew its own model's calibration.
      return { step: turn.steps.length, ...answer, usage: name === body.model ? usage : undefined };
    },
  );
};
