import { ModelAnswer, ModelQuestion, StudioModel } from "../schemas/studio.js";
import { Defect } from "../src/core/defect.js";
import { askModel, type ModelEndpoint } from "../src/runtime/studio/ask-model.js";
import { callOf, type RouteOptions, type Routes } from "./route.js";
import { studioPages } from "./studio-pages.js";

export type { ModelEndpoint };

export interface StudioOptions extends RouteOptions {
  readonly model?: ModelEndpoint;
}

const tags = ["Studio"];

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
      reply.raw.once("close", () => callerLeft.abort(new Defect("model-unavailable", "The caller left.")));
      return askModel(runtime, model, request.body.turn, callOf(request), callerLeft.signal);
    },
  );
};
