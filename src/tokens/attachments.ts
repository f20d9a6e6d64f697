import type { Attachment } from "../core/message.js";
import type { Model } from "../core/model.js";

export function attachmentTokens(attachment: Attachment, _model: Model): number {
  return attachment.tokens ?? 1600;
}
