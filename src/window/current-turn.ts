import type { Message } from "../core/message.js";
import type { Identity } from "./payload.js";

/** The brief as the first message of its exchange. */
export function briefMessages({ brief, attachments }: Pick<Identity, "brief" | "attachments">): Message[] {
  if (brief === undefined) return [];
  return [{ role: "user", content: brief, ...(attachments?.length && { attachments }) }];
}
