import type { Attachment, Count } from "../core/message.js";
import type { Model } from "../core/model.js";

/** What an image or a file costs: the caller's own figure, else the estimate that its wire form also gets. */
export function attachmentTokens(attachment: Attachment, model: Model, count: Count): number {
  return attachment.tokens ?? model.mediaTokens(attachment, count);
}
