import { AppParams } from "../schemas/app.js";
import { TurnParams as params } from "../schemas/common.js";
import { DiffQuery, TurnDiff } from "../schemas/diff.js";
import { ReplayedTurn, ReplayReport, ReplayRequest, TurnReplayRequest } from "../schemas/replay.js";
import { diffTurns } from "../src/runtime/replay/diff.js";
import { replayTurn, replayTurns } from "../src/runtime/replay/replay.js";
import { callOf, OPENING_DEFECTS, type Routes, sendJson } from "./route.js";

const tags = ["Replay"];

export const replayRoutes: Routes = async (app, { runtime }) => {
  app.get(
    "/turns/:id/diff",
    {
      config: { access: "read", defects: ["not-found"] },
      schema: {
        operationId: "diffTurns",
        tags,
        summary: "Compare two turns",
        description: "What changed from a window of `against` to one of this turn, by content.",
        params,
        querystring: DiffQuery,
        response: { 200: TurnDiff },
      },
    },
    (request) => diffTurns(runtime, request.params.id, request.query, callOf(request)),
  );

  app.post(
    "/turns/:id/replay",
    {
      config: {
        access: "read",
        defects: [...OPENING_DEFECTS, "definition-invalid"],
        example: { budget: { contextTokens: 8000, outputTokens: 1000 } },
      },
      schema: {
        operationId: "replayTurn",
        tags,
        summary: "Assemble one turn again",
        description:
          "Its opening window under another budget or definition, from the clock, memory, state and " +
          "history that it saw. Nothing is recorded.",
        params,
        body: TurnReplayRequest,
        response: { 200: ReplayedTurn },
      },
    },
    async (request, reply) =>
      sendJson(
        reply,
        await (await replayTurn(runtime, request.params.id, request.body, callOf(request))).toBytes(),
      ),
  );

  app.post(
    "/apps/:app/replays",
    {
      config: {
        access: "read",
        defects: ["not-found", "definition-invalid"],
        example: { version: "draft", limit: 100 },
      },
      schema: {
        operationId: "replayTurns",
        tags,
        summary: "Replay recorded turns under a candidate",
        description:
          "Assembles a page of turns again, newest first, each from what it saw then, and reports what " +
          "would change. The counts are of this page. No model is called and nothing is recorded.",
        params: AppParams,
        body: ReplayRequest,
        response: { 200: ReplayReport },
      },
    },
    (request) => replayTurns(runtime, request.params.app, request.body, callOf(request)),
  );
};
