import type { JsonObject } from "../../base/json.js";
import type { ToolSpec } from "../../core/message.js";
import type { Field } from "../read/field.js";

/** A body that an SDK sent, taken apart. */
export interface ClientRequest {
  readonly model?: string;
  readonly system: string;
  /** Its list of messages, for `readMessages`, and where that is in the body. */
  readonly messages: readonly Field[];
  readonly path: string;
  /** How many of the first of them are part of `system`. */
  readonly systemMessages?: number;
  /** Those that the client runs. */
  readonly tools: readonly ToolSpec[];
  readonly providerTools: readonly JsonObject[];
  readonly outputTokens?: number;
  /** All other fields, the output cap among them, as the client wrote them. */
  readonly fields: JsonObject;
  /** The field by which the provider adds a part of the prompt that it holds. */
  readonly heldBy?: string;
}

/** Rebuilds, from the events of a stream, the response that a call with no stream would have had. */
export interface StreamReader {
  /** True where it is the stream's last event. It throws on one that makes no sense. */
  add(event: Field): boolean | void;
  /** As far as it has come. */
  response(): JsonObject;
}

/** What a response, whole or not, says. */
export interface Said {
  /** Its first choice, for `readMessages`. Empty where it has none. */
  readonly reply: JsonObject[];
  /** Absent where the model has not stopped. */
  readonly finishReason?: string;
  /** Whether the provider means to go on with this reply in a later call. */
  readonly goesOn?: boolean;
}

/** What one format's SDKs send, and how they are refused. */
export interface Requests {
  /** The upstream that its calls go to, unless a setting names another. */
  readonly upstream: string;
  /** The request headers that choose the provider's API version and features. */
  readonly headers: readonly string[];
  readRequest(body: Field): ClientRequest;
  /** A written body with the client's fields laid over it. Our own output cap stays only with `keepsCap`. */
  withFields(body: JsonObject, fields: JsonObject, keepsCap: boolean): JsonObject;
  /** A refusal in the shape that the provider's SDKs show. */
  errorBody(status: number, code: string, message: string): JsonObject;
}

/** How one format's SDKs and its provider talk to each other. */
export interface Wire extends Requests {
  readStream(): StreamReader;
  readResponse(response: Field): Said;
}
