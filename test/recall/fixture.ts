import { assistant, sectionOf, startApp, user } from "../support/turns.js";

export const at = (createdAt, ...messages) => messages.map((message) => ({ ...message, createdAt }));

/** Exchanges that share no word with the tests' briefs. */
export const filler = (count, from = 0) =>
  Array.from({ length: count }, (_, n) => [
    user(`filler q${from + n}`),
    assistant(`filler a${from + n}`),
  ]).flat();

export const recalled = ({ receipt }) => receipt.recall.map(({ session, seq }) => `${session} ${seq}`);
export const textOf = (turn) => sectionOf(turn, "recall")?.text;

/** An app whose turns are Ada's, with recall on, and whose clock moves a millisecond at each look. */
export async function startRecall(t, definition = {}, options = {}) {
  let clock = Date.parse("2026-03-02T09:00:00Z");
  const app = await startApp(t, definition, { now: () => clock++, ...options });
  const request = (brief, { budget, ...more } = {}) => ({
    subject: "ada",
    brief,
    budget: { recallTokens: 1000, ...budget },
    ...more,
  });
  return {
    ...app,
    say: (session, messages, subject = "ada") => app.append(session, messages, subject),
    ask: (brief, more) => app.dry(request(brief, more)),
    begin: (brief, more) => app.open(request(brief, more)),
    replay: ({ id }, more) => app.ok("POST", `/turns/${id}/replay`, { diff: true, ...more }),
    search: async (q, more = "") =>
      (await app.ok("GET", `/apps/default/subjects/ada/search?q=${encodeURIComponent(q)}${more}`)).items,
  };
}
