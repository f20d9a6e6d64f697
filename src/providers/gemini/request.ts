import { isObject, type JsonObject } from "../../base/json.js";
import { capOf, clientTool, systemText } from "../gateway/request.js";
import type { Requests } from "../gateway/wire.js";
import { omit } from "../members.js";
import { Field } from "../read/field.js";

const STATUSES: Readonly<Record<number, string>> = {
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  409: "ABORTED",
  429: "RESOURCE_EXHAUSTED",
  500: "INTERNAL",
};

const DECLARATIONS = ["functionDeclarations", "function_declarations"];

/** Gemini takes one entry in place of a list of them. */
const entriesOf = (field: Field): Field[] => (isObject(field.value) ? [field] : field.list());

const camelCase = (key: string) => key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

/** Gemini takes each key in camelCase or in snake_case, and refuses one that is given in both. */
function laidOver(under: JsonObject, over: JsonObject): JsonObject {
  return { ...omit(under, Object.keys(over).map(camelCase)), ...over };
}

/** Google's SDKs keep each chunk of a streamed reply as a content of its own. */
function withRepliesJoined(contents: readonly Field[]): Field[] {
  const joined: Field[] = [];
  let parts: unknown[] | undefined;
  for (const content of contents) {
    if (content.at("role").value !== "model") {
      joined.push(content);
      parts = undefined;
      continue;
    }
    if (!parts) joined.push(new Field({ role: "model", parts: (parts = []) }, content.path));
    for (const part of content.at("parts").list()) parts.push(part.value);
  }
  return joined;
}

export const requests: Requests = {
  upstream: "gemini",
  headers: ["api-revision"],
  readRequest(body) {
    const [contents, system] = [body.at("contents"), body.at("systemInstruction")];
    if (!contents.given) throw contents.invalid("Expected a list of contents.");
    const tools = entriesOf(body.at("tools"));
    const parts =
      system.given && typeof system.value !== "string" ? entriesOf(system.at("parts")) : undefined;
    return {
      system: systemText(...(parts?.map((part) => part.at("text")) ?? [system])),
      messages: withRepliesJoined(entriesOf(contents)),
      path: "/contents",
      tools: tools
        .flatMap((tool) => entriesOf(tool.at("functionDeclarations")))
        .map((tool) =>
          clientTool("gemini", tool, tool, tool.at("parametersJsonSchema").optional ?? tool.at("parameters")),
        ),
      providerTools: tools
        .map((tool) => omit(tool.object(), DECLARATIONS))
        .filter((tool) => Object.keys(tool).length > 0),
      outputTokens:
        body.at("generationConfig").optional && capOf(body.at("generationConfig").at("maxOutputTokens")),
      fields: omit(body.object(), ["contents", "systemInstruction", "system_instruction", "tools"]),
      heldBy: body.at("cachedContent").given ? "cachedContent" : undefined,
    };
  },
  withFields({ generationConfig: written, ...body }, fields, keepsCap) {
    const given = new Field(fields, "").at("generationConfig");
    const own = omit(isObject(written) ? written : {}, keepsCap ? [] : ["maxOutputTokens"]);
    const config = laidOver(own, given.optional?.object() ?? {});
    const merged = Object.keys(own).length > 0 ? { [given.path.slice(1)]: config } : {};
    return laidOver(body, { ...fields, ...merged });
  },
  // Its `code` is the status, by Google's rule, so the defect is the reason.
  errorBody: (code, reason, message) => ({
    error: {
      code,
      message,
      status: STATUSES[code] ?? (code > 500 ? "UNAVAILABLE" : "INVALID_ARGUMENT"),
      details: [{ "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason, domain: "mullion" }],
    },
  }),
};
