import { type AppRuntime, Defect } from "mullion";
import type OpenAI from "openai";

/** One user's conversations. A session's name starts with its user's, so no user can name another's. */
export function chatsOf(user: string, runtime: AppRuntime, openai: OpenAI) {
  const sessionOf = (chat: string) => `${user}/${chat}`;
  const chatOf = (session: string) => session.slice(user.length + 1);

  /** If the model fails, the turn is never finished, and the conversation stays as it was. */
  async function answer(chat: string, brief: string, afterSeq?: number) {
    const turn = await runtime.turn({
      agent: "assistant",
      subject: user,
      session: sessionOf(chat),
      brief,
      afterSeq,
    });
    const completion = await openai.chat.completions.create(
      turn.request as object as OpenAI.ChatCompletionCreateParamsNonStreaming,
    );
    const { lastSeq } = await runtime.finish(turn.id, {
      providerMessages: { format: "openai-chat", messages: [{ ...completion }] },
    });
    const recalled = (turn.receipt.recall ?? []).map(({ session, seq }) => ({ chat: chatOf(session), seq }));
    return { seq: lastSeq, text: completion.choices[0]?.message.content, recalled };
  }

  return {
    say: (chat: string, text: string) => answer(chat, text),

    /** Answers the user's message at `seq` again, in place of all that followed. With `text`, it is edited too. */
    async redo(chat: string, seq: number, text?: string) {
      const [asked] = await runtime
        .listMessages(sessionOf(chat), { afterSeq: seq - 1, throughSeq: seq })
        .all();
      if (asked?.role !== "user") throw new Defect("not-found", `Message ${seq} is not one of the user's.`);
      return answer(chat, text ?? asked.content, seq - 1);
    },

    async list(cursor?: string) {
      const { items, nextCursor } = await runtime.listSessions({ subject: user }).page(cursor);
      return {
        items: items.map(({ session, title, updatedAt }) => ({ chat: chatOf(session), title, updatedAt })),
        nextCursor,
      };
    },

    async search(q: string) {
      const { items } = await runtime.searchSubject(user, { q }).page();
      return items.map(({ session, seq, text }) => ({ chat: chatOf(session), seq, text }));
    },

    messages: (chat: string, cursor?: string) => runtime.listMessages(sessionOf(chat)).page(cursor),
    rename: (chat: string, title: string) => runtime.updateSession(sessionOf(chat), { title }),
    fork: (chat: string, into: string, throughSeq?: number) =>
      runtime.forkSession(sessionOf(chat), { session: sessionOf(into), throughSeq }),
    remove: (chat: string) => runtime.deleteSession(sessionOf(chat)),
  };
}
