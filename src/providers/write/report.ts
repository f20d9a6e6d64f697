import type { Repair } from "../../core/receipt.js";

export type RepairCode =
  | "call-id-mapped"
  | "tool-name-mapped"
  | "speaker-name-mapped"
  | "speaker-name-as-text"
  | "speaker-name-omitted"
  | "blank-text"
  | "message-added"
  | "messages-merged"
  | "arguments-wrapped"
  | "calls-as-text"
  | "error-as-text"
  | "attachment-moved"
  | "attachment-omitted"
  | "reasoning-omitted"
  | "citations-omitted"
  | "signature-added"
  | "schema-adapted"
  | "strict-omitted"
  | "calls-split"
  | "reasoning-stale"
  | "reasoning-added";

/** Records a repair of one message or tool. */
export type Report = (code: RepairCode, message: string, renamed?: Pick<Repair, "from" | "to">) => void;
