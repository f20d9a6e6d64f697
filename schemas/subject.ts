import { z } from "zod";
import { Name, pageOf, Time } from "./common.js";
import { Summary } from "./message.js";
import { SessionMessage } from "./session.js";
import { RecordedTurn } from "./turn.js";

export const SubjectParams = z.object({ app: Name, subject: Name });
export const MemoryParams = SubjectParams.extend({ id: Name });
export const StateParams = SubjectParams.extend({ block: Name });

export const SubjectItem = z
  .object({ subject: z.string(), sessions: z.int().describe("How many it has."), updatedAt: Time })
  .meta({ id: "SubjectItem" });
export const SubjectPage = pageOf(SubjectItem).meta({ id: "SubjectPage" });

export const MemoryRequest = z
  .strictObject({
    text: z.string().min(1),
    pinned: z
      .boolean()
      .optional()
      .describe("Pinned entries are kept first. Unless given: false for a new entry, unchanged in an edit."),
  })
  .meta({ id: "MemoryRequest" });

export const MemoryEntry = z
  .object({ id: z.string(), text: z.string(), pinned: z.boolean(), createdAt: Time, updatedAt: Time })
  .meta({ id: "MemoryEntry", description: "One thing remembered about a subject." });
export const MemoryPage = pageOf(MemoryEntry).meta({ id: "MemoryPage" });

export const StateRequest = z
  .strictObject({ value: z.unknown().describe("Any JSON value that the block's schema accepts.") })
  .meta({ id: "StateRequest" });

export const StateValue = z
  .object({ block: z.string(), value: z.unknown(), updatedAt: Time })
  .meta({ id: "StateValue", description: "A subject's value for one state block." });
export const StatePage = pageOf(StateValue).meta({ id: "StatePage" });

export const ExportedSession = z
  .object({
    session: z.string(),
    title: z.string().optional(),
    summary: Summary.optional(),
    messages: z.array(SessionMessage),
    replaced: z
      .array(SessionMessage.extend({ replacedAt: Time }).meta({ id: "ReplacedMessage" }))
      .optional()
      .describe("The messages that edits took out of the conversation, in the order of the edits."),
  })
  .meta({ id: "ExportedSession" });

export const SubjectExport = z
  .object({
    app: z.string(),
    subject: z.string(),
    memory: z.array(MemoryEntry),
    state: z.array(StateValue),
    sessions: z.array(ExportedSession),
    turns: z.array(RecordedTurn).describe("Its windows, newest first."),
  })
  .meta({ id: "SubjectExport", description: "What is held about a subject." });

export type SubjectParams = z.infer<typeof SubjectParams>;
export type MemoryParams = z.infer<typeof MemoryParams>;
export type StateParams = z.infer<typeof StateParams>;
export type MemoryRequest = z.infer<typeof MemoryRequest>;
export type MemoryEntry = z.infer<typeof MemoryEntry>;
export type StateRequest = z.infer<typeof StateRequest>;
export type StateValue = z.infer<typeof StateValue>;
export type SubjectExport = z.infer<typeof SubjectExport>;
export type SubjectItem = z.infer<typeof SubjectItem>;
