import { z } from "zod";
import { Name, pageOf, PageQuery } from "./common.js";
import { incomingFields, messageFields, Summary } from "./message.js";

export const SessionParams = z.object({ app: Name, session: Name });

export const Session = z
  .object({
    app: z.string(),
    session: z.string(),
    subject: z.string().optional().describe("Whom it belongs to."),
    lastSeq: z.int().describe("The `seq` of its last message, which is also how many it has."),
    summary: Summary.optional(),
  })
  .meta({ id: "Session", description: "A stored conversation." });

export const SessionMessage = z
  .object({
    seq: z.int().describe("Its place in the session, from 1."),
    ...messageFields,
    content: z.string(),
  })
  .meta({ id: "SessionMessage" });
export const MessagePage = pageOf(SessionMessage).meta({ id: "MessagePage" });

const Seq = z.coerce.number().int().min(0);

export const MessageQuery = PageQuery.extend({
  afterSeq: Seq.optional().describe("Only messages after this one."),
  throughSeq: Seq.optional().describe("Only messages up to and including this one."),
});

export const AppendRequest = z
  .strictObject({
    ...incomingFields,
    subject: Name.optional().describe("Whom the session belongs to. It must be the same on every call."),
  })
  .meta({ id: "AppendRequest" });

export const Appended = z
  .object({
    appended: z.int().describe("Messages added to the session."),
    lastSeq: z.int().describe("The `seq` of the last of them."),
  })
  .meta({ id: "Appended" });

export type SessionParams = z.infer<typeof SessionParams>;
export type Session = z.infer<typeof Session>;
export type SessionMessage = z.infer<typeof SessionMessage>;
export type MessageQuery = z.infer<typeof MessageQuery>;
export type AppendRequest = z.infer<typeof AppendRequest>;
export type Appended = z.infer<typeof Appended>;
