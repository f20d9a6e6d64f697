import type { RouteOptions } from "fastify";
import type { z } from "zod";
import { Problem } from "../../schemas/common.js";
import { DEFECTS, problem, PROBLEM_TYPE } from "../pipeline/problem.js";
import type { Access } from "../route.js";
import { Components, type Schema } from "./components.js";

export interface Parameter {
  readonly name: string;
  readonly in: "path" | "query" | "header";
  readonly required: boolean;
  readonly description?: string;
  readonly schema: Schema;
}

export type Content = Record<string, { readonly schema: Schema; readonly example?: object }>;

export interface Operation {
  readonly operationId?: string;
  readonly tags?: readonly string[];
  readonly summary?: string;
  readonly description?: string;
  readonly security?: readonly object[];
  readonly "x-access": Access;
  readonly "x-defects": readonly string[];
  readonly parameters?: readonly Parameter[];
  readonly requestBody?: { readonly required: boolean; readonly content: Content };
  readonly responses: Record<
    string,
    { readonly $ref?: string; readonly description?: string; readonly content?: Content }
  >;
}

export interface Entry {
  readonly method: string;
  readonly path: string;
  readonly operation: Operation;
}

export type Document = ReturnType<typeof buildDocument>;

const INTRODUCTION =
  "Mullion decides what a language model sees. A window fits and is valid, or the turn is refused with the " +
  "reason, and nothing is cut without a receipt.\n\n" +
  "Bodies are JSON. `null` for an optional field means absent, and an unknown key is refused. Answers may " +
  "gain fields. Every error is an RFC 9457 problem document whose `defect` names its kind.";

const TAGS: Readonly<Record<string, string>> = {
  Turns: "Assemble a window, follow its tool loop, and read it back.",
  Gateway: "Call a model through Mullion with its provider's own SDK.",
  Apps: "Definitions, their versions, and the labels that release them.",
  Sessions: "Stored conversations.",
  Subjects: "The memory and state of one person or tenant, and their export and erasure.",
  Replay: "What a change would do to turns that were recorded.",
  Tokens: "Counts for bodies that were built elsewhere.",
  Operations: "Probes, metrics and keys.",
  Studio: "What the web inspector needs beyond the rest of the API.",
};

export const CALLERS: Readonly<Record<Access, string>> = {
  open: "Needs no key.",
  any: "Needs a key of any role.",
  run: "Needs the role `run` or `admin`.",
  read: "Needs the role `read` or `admin`.",
  admin: "Needs the role `admin`.",
  metrics: "Needs `MULLION_METRICS_KEY` or `MULLION_ADMIN_KEY`.",
};

export function buildDocument(routes: readonly RouteOptions[]) {
  const components = new Components();
  const paths: Record<string, Record<string, Operation>> = {};
  for (const route of routes) {
    const path = route.url.replace(/:(\w+)/g, "{$1}");
    (paths[path] ??= {})[String(route.method).toLowerCase()] = describe(route, components);
  }
  const tags = new Set(routes.flatMap((route) => route.schema?.tags ?? []));
  const refusals = describeRefusals(components.ofAnswer(Problem));
  return {
    openapi: "3.0.3",
    // The version of the contract, which moves less often than the package's.
    info: { title: "Mullion", version: "1.0.0", description: INTRODUCTION, license: { name: "MIT" } },
    servers: [{ url: "http://127.0.0.1:4141" }],
    security: [{ key: [] }],
    tags: [...tags].map((name) => ({ name, description: TAGS[name] })),
    paths,
    components: {
      securitySchemes: {
        key: {
          type: "http",
          scheme: "bearer",
          description: "`MULLION_ADMIN_KEY`, or one from `mullion keys`.",
        },
      },
      responses: refusals,
      schemas: components.all(),
    },
  };
}

function describe(route: RouteOptions, components: Components): Operation {
  const { schema = {}, config = {} } = route;
  const access = config.access ?? "admin";
  const parameters = [
    ...parametersOf(schema.params, "path", components),
    ...parametersOf(schema.querystring, "query", components),
    ...(config.idempotent ? [IDEMPOTENCY_KEY] : []),
  ];
  const defects = defectsOf(route, parameters.length > 0);
  const body = schema.body as z.ZodType | undefined;
  const refusals = {
    ...Object.fromEntries(defects.map((name) => [DEFECTS[name].status, refusal(DEFECTS[name].status)])),
    default: refusal("default"),
  };
  return {
    operationId: schema.operationId,
    tags: schema.tags,
    summary: schema.summary,
    description: `${schema.description ?? ""}\n\n${CALLERS[access]}`.trim(),
    security: access === "open" ? [] : undefined,
    "x-access": access,
    "x-defects": defects,
    parameters: parameters.length > 0 ? parameters : undefined,
    requestBody: body && {
      required: true,
      content: { "application/json": { schema: components.ofRequest(body), example: config.example } },
    },
    responses: { ...answersOf(route, components), ...(config.errorBody ? PROVIDERS_ERROR : refusals) },
  };
}

const PROVIDERS_ERROR: Operation["responses"] = {
  default: {
    description: "The upstream's error, or a refusal in its shape with the defect as its code.",
    content: { "application/json": { schema: { type: "object" } } },
  },
};

const IDEMPOTENCY_KEY: Parameter = {
  name: "Idempotency-Key",
  in: "header",
  required: false,
  description: "For a day, the same key and body get the first result. Another body is a `conflict`.",
  schema: { type: "string" },
};

function parametersOf(source: unknown, place: "path" | "query", components: Components): Parameter[] {
  const { properties = {}, required = [] } = source ? components.ofRequest(source as z.ZodType) : {};
  return Object.entries(properties).map(([name, { description, ...schema }]) => ({
    name,
    in: place,
    required: required.includes(name),
    description,
    schema,
  }));
}

function answersOf({ schema, config }: RouteOptions, components: Components): Operation["responses"] {
  const answers = Object.entries((schema?.response ?? {}) as Record<string, z.ZodType>);
  const type = schema?.produces?.[0] ?? "application/json";
  return Object.fromEntries(
    answers.map(([status, answer]) => {
      if (status === "204") return [status, { description: "Done." }];
      const content = { [type]: { schema: components.ofAnswer(answer), example: config?.exampleAnswer } };
      return [status, { description: status === "201" ? "Recorded." : "Done.", content }];
    }),
  );
}

type Kind = keyof typeof DEFECTS;

function defectsOf({ schema, config }: RouteOptions, hasParameters: boolean): Kind[] {
  const possible = new Set<string>([
    ...(config?.defects ?? []),
    "request-invalid",
    ...(schema?.body || hasParameters ? ["too-large"] : []),
    ...(config?.idempotent ? ["conflict"] : []),
    ...(config?.access === "open" ? [] : ["unauthenticated", "forbidden", "overloaded", "store-unavailable"]),
  ]);
  return (Object.keys(DEFECTS) as Kind[]).filter((name) => possible.has(name));
}

function refusal(status: number | "default") {
  return { $ref: `#/components/responses/Refused${status === "default" ? "" : status}` };
}

const RETRY_AFTER = { "Retry-After": { description: "Seconds to wait.", schema: { type: "integer" } } };

function describeRefusals(schema: Schema): Record<string, object> {
  const kinds = (Object.keys(DEFECTS) as Kind[]).filter((name) => name !== "internal");
  const byStatus = kinds.map((first) => {
    const { status, remedy } = DEFECTS[first];
    const names = kinds.filter((name) => DEFECTS[name].status === status);
    const response = {
      description: names.map((name) => `\`${name}\`: ${DEFECTS[name].title}.`).join(" "),
      headers: status === 429 || status === 503 ? RETRY_AFTER : undefined,
      content: { [PROBLEM_TYPE]: { schema, example: problem(first, remedy) } },
    };
    return [`Refused${status}`, response] as const;
  });
  const other = { description: "Any other error.", content: { [PROBLEM_TYPE]: { schema } } };
  return { ...Object.fromEntries(byStatus), Refused: other };
}
