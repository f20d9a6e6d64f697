import type { JsonObject } from "../base/json.js";
import type { BodyRules } from "../core/body-rules.js";
import type { BodySettings } from "../core/body-settings.js";
import { type ClientBody, takesOnlyMessages } from "../core/client.js";
import { WIRES } from "../providers/gateway/index.js";

/** What a client's own body shows that its provider takes. */
export function clientRules(client: ClientBody): Partial<BodyRules> {
  return {
    prefill: true,
    ...(takesOnlyMessages(client) ? { systemText: false } : client.heldBy && { unseenCalls: true }),
  };
}

/** The agent's settings for a body, with the client's after them. */
export function withClientSettings(own: BodySettings, client: ClientBody): BodySettings {
  const kept = takesOnlyMessages(client) ? { parameters: own.parameters } : own;
  const providerTools = [...(kept.providerTools ?? []), ...(client.providerTools ?? [])];
  return { ...kept, providerTools, clientFields: client.fields };
}

/** A written body with each of the client's fields exactly as it was sent. */
export function withClientFields(
  body: JsonObject,
  { format, fields, outputTokens }: ClientBody,
  hasOwnCap: boolean,
): JsonObject {
  // A default cap would cut short replies that the client has always had whole.
  return WIRES[format].withFields(body, fields, hasOwnCap && outputTokens === undefined);
}
