import { z } from "zod";
import { Name, pageOf, PageQuery, Time } from "./common.js";
import { incomingFields, messageFields, Summary } from "./message.js";

export const SessionParams = z.object({ app: Name, session: Name });

const sessionFields = {
  session: z.string(),
  subject: z.string().optional().describe("Whom it belongs to."),
  title: z.string().optional().describe("The start of its first brief, until one is set."),
  lastSeq: z.int().describe("The `seq` of its last message, which is also how many it has."),
  updatedAt: Time,
};

export const Session = z
  .object({ app: z.string(), ...sessionFields, summary: Summary.optional() })
  .meta({ id: "Session", description: "A stored conversation." });

export const SessionItem = z.object(sessionFields).meta({ id: "SessionItem" });
export const SessionPage = pageOf(SessionItem).meta({ id: "SessionPage" });

const TITLE_LENGTH = 256;

export const NameQuery = PageQuery.extend({
  q: z.string().max(TITLE_LENGTH).optional().describe("Only those with this in their name, in any case."),
});

export const SessionQuery = PageQuery.extend({
  subject: Name.optional().describe("Only this subject's."),
  q: NameQuery.shape.q.describe("Only those with this in their name, subject or title, in any case."),
});

export const SessionChange = z
  .strictObject({ title: z.string().min(1).max(TITLE_LENGTH) })
  .meta({ id: "SessionChange" });

export const ForkRequest = z
  .strictObject({
    session: Name.describe("The new session's name."),
    throughSeq: z.int().min(0).optional().describe("The last message to start it with. All unless given."),
  })
  .meta({ id: "ForkRequest" });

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
export type SessionItem = z.infer<typeof SessionItem>;
export type NameQuery = z.infer<typeof NameQuery>;
export type SessionQuery = z.infer<typeof SessionQuery>;
export type SessionChange = z.infer<typeof SessionChange>;
export type ForkRequest = z.infer<typeof ForkRequest>;
