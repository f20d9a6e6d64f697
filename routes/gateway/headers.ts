import { isUtf8 } from "node:buffer";
import type { IncomingHttpHeaders, OutgoingHttpHeaders } from "node:http";
import type { FastifyRequest } from "fastify";
import { GatewayHeaders } from "../../schemas/gateway.js";
import { parseExact } from "../../src/base/json.js";
import { defectAt } from "../../src/core/defect.js";
import type { Limits } from "../../src/core/limits.js";
import { parseRequest } from "../../src/request/parse-request.js";

const HOLD_JSON = ["mullion-scope", "mullion-tags"];

/** A mistyped one is refused: passed over, it would put a user's turn under no subject. */
export function readHeaders(headers: IncomingHttpHeaders, limits: Limits) {
  const ours = Object.entries(headers).filter(([name, value]) => name.startsWith("mullion-") && value !== "");
  const read = ours.map(([name, value]) => {
    // Node reads a header as Latin-1, which is how fetch writes one. Other clients write UTF-8.
    const bytes = Buffer.from(String(value), "latin1");
    const text = isUtf8(bytes) ? bytes.toString() : String(value);
    return [name, HOLD_JSON.includes(name) ? readJson(name, text) : text];
  });
  const given = parseRequest(GatewayHeaders, Object.fromEntries(read), limits, "The headers are not valid.");
  return {
    turn: {
      version: given["mullion-version"],
      scope: given["mullion-scope"],
      subject: given["mullion-subject"],
      session: given["mullion-session"],
      tags: given["mullion-tags"],
    },
    isStored: given["mullion-history"] === "stored",
  };
}

function readJson(name: string, text: string): unknown {
  try {
    return parseExact(text.startsWith("%") ? decodeURIComponent(text) : text);
  } catch {
    const message = `The header ${name} must be a JSON object, plain or percent-encoded, such as {"plan":"pro"}.`;
    throw defectAt("request-invalid", `/${name}`, message);
  }
}

const queryOf = ({ url }: FastifyRequest): string => /\?(.*)/.exec(url)?.[1] ?? "";

/** The places, other than a bearer token, where SDKs put their key. */
export function keyOf(request: FastifyRequest): string | undefined {
  const { "x-api-key": anthropic, "x-goog-api-key": gemini, "api-key": azure } = request.headers;
  return [anthropic, gemini, azure, new URLSearchParams(queryOf(request)).get("key")]
    .find(Boolean)
    ?.toString();
}

/** The query as the client wrote it, less its key. */
export function forwardedQuery(request: FastifyRequest): string {
  const pairs = queryOf(request).split("&");
  return pairs.filter((pair) => !new URLSearchParams(pair).has("key")).join("&");
}

// They describe the upstream's connection or its origin. An SDK would follow `location` with its Mullion key.
const NOT_RELAYED =
  /^(connection|keep-alive|transfer-encoding|content-length|trailer|upgrade|location|refresh|set-cookie|alt-svc|strict-transport-security|(proxy|access-control|mullion)-.*)$/;

// Node refuses to write anything else.
const WRITABLE = /^[\t -~\x80-\xff]*$/;

export function relayedHeaders(headers: OutgoingHttpHeaders): OutgoingHttpHeaders {
  return Object.fromEntries(
    Object.entries(headers).filter(
      ([name, value]) => !NOT_RELAYED.test(name) && WRITABLE.test(String(value)),
    ),
  );
}
