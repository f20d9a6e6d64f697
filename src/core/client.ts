import type { JsonObject } from "../base/json.js";
import type { Message } from "./message.js";
import type { Warning } from "./receipt.js";
import type { ProviderFormat } from "./settings.js";

/** What the gateway's client asks of one window. Each step has its own. */
export interface ClientBody {
  /** A replay in another format leaves `fields` and `providerTools` out. */
  readonly format: Exclude<ProviderFormat, "bedrock">;
  /** Laid over the written body, unchanged. */
  readonly fields: JsonObject;
  readonly providerTools?: readonly JsonObject[];
  readonly outputTokens?: number;
  /** The field by which the provider adds a part of the prompt that it holds. */
  readonly heldBy?: string;
  readonly warnings?: readonly Warning[];
}

/** What the gateway's client adds to a turn. No request from outside can hold it. */
export interface ClientTurn extends ClientBody {
  /** The section `client`. */
  readonly system?: string;
  /** What the brief's message has beside its text and attachments. */
  readonly briefForm?: Pick<Message, "name" | "reasoning">;
  /** The messages after the brief that the turn opens with. */
  readonly loop?: readonly Message[];
}

/** Beside its cache, Gemini takes no system text and no tools. */
export function takesOnlyMessages(client: ClientBody | undefined): boolean {
  return client?.heldBy === "cachedContent";
}
