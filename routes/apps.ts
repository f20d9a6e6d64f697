import {
  App,
  AppPage,
  AppParams,
  Label,
  LabelParams,
  LabelRequest,
  NamedSkill,
  Registered,
  RegisterQuery,
  SkillParams,
  VersionPage,
  VersionQuery,
} from "../schemas/app.js";
import { PageQuery } from "../schemas/common.js";
import { Definition } from "../schemas/definition.js";
import {
  listApps,
  listVersions,
  readApp,
  readSkill,
  registerApp,
  setLabel,
} from "../src/runtime/apps/apps.js";
import { callOf, type Routes } from "./route.js";

const tags = ["Apps"];

export const appRoutes: Routes = async (app, { runtime }) => {
  app.put(
    "/apps/:app",
    {
      config: {
        access: "admin",
        checksOwnBody: true,
        defects: ["definition-invalid"],
        example: {
          ambient: {
            scope: {
              type: "object",
              required: ["displayName"],
              properties: { displayName: { type: "string" } },
            },
            sections: [{ id: "identity", text: "You are helping {{ scope.displayName }}." }],
          },
          state: { profile: { render: "Answer in a {{ value.style }} style." } },
          skills: { returns: { description: "Returns.", instructions: "We take goods back for 30 days." } },
          tools: { find_orders: { description: "List recent orders.", budgetTokens: 200 } },
          agents: {
            support: {
              prompt: "Settle questions about orders.",
              state: ["profile"],
              tools: ["find_orders"],
              builtins: ["read_result"],
            },
          },
        },
      },
      schema: {
        operationId: "putApp",
        tags,
        summary: "Register a definition",
        description:
          "Checks the definition whole, stores it as a version and points a label at it. " +
          "The same content gives the same version. A refused definition changes nothing.",
        params: AppParams,
        querystring: RegisterQuery,
        body: Definition,
        response: { 200: Registered },
      },
    },
    ({ params, body, query }) => registerApp(runtime, params.app, body, query.label),
  );

  app.get(
    "/apps",
    {
      config: { access: "any" },
      schema: {
        operationId: "listApps",
        tags,
        summary: "List apps",
        description: "Each app with its labels, by name. A key that is bound to an app sees only that one.",
        querystring: PageQuery,
        response: { 200: AppPage },
      },
    },
    (request) => listApps(runtime, request.query, callOf(request)),
  );

  app.get(
    "/apps/:app",
    {
      config: { access: "any", defects: ["not-found"] },
      schema: {
        operationId: "getApp",
        tags,
        summary: "Read a definition",
        description: "One version of the app, with its warnings and the app's labels.",
        params: AppParams,
        querystring: VersionQuery,
        response: { 200: App },
      },
    },
    (request) => readApp(runtime, request.params.app, request.query.version, callOf(request)),
  );

  app.get(
    "/apps/:app/versions",
    {
      config: { access: "any", defects: ["not-found"] },
      schema: {
        operationId: "listVersions",
        tags,
        summary: "List versions",
        description: "Every version that was registered, newest first.",
        params: AppParams,
        querystring: PageQuery,
        response: { 200: VersionPage },
      },
    },
    (request) => listVersions(runtime, request.params.app, request.query, callOf(request)),
  );

  app.put(
    "/apps/:app/labels/:label",
    {
      config: { access: "admin", defects: ["not-found", "conflict"], example: { version: "live" } },
      schema: {
        operationId: "putLabel",
        tags,
        summary: "Point a label at a version",
        description: "Moving `live` releases a version, or rolls one back. Open turns keep their version.",
        params: LabelParams,
        body: LabelRequest,
        response: { 200: Label },
      },
    },
    (request) => setLabel(runtime, { ...request.params, ...request.body }, callOf(request)),
  );

  app.get(
    "/apps/:app/skills/:name",
    {
      config: { access: "any", defects: ["not-found"] },
      schema: {
        operationId: "getSkill",
        tags,
        summary: "Read a named skill",
        description:
          "For your own tool to return when the model asks for an offered skill. " +
          "Give the turn's `version` to get the skill that its catalogue described.",
        params: SkillParams,
        querystring: VersionQuery,
        response: { 200: NamedSkill },
      },
    },
    (request) => readSkill(runtime, { ...request.params, ...request.query }, callOf(request)),
  );
};
