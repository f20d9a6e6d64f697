// What recall costs, as ratios of turns that take turns in one process, on SQLite files.
import { join } from "node:path";
import { createRuntime } from "../../src/index.js";
import type { Row } from "../report/findings.js";
import type { Chat, Said } from "./sets.js";

export type Mullion = Awaited<ReturnType<typeof createRuntime>>;

const MESSAGES_OF_A_SESSION = 100;
const ROUNDS = 300;

/** The chats' messages over and over, each with a word of its own and a later time. */
export function messagesFrom(chats: readonly Chat[], from: number, count: number): Said[] {
  const all = chats.flatMap(({ sessions }) => sessions.flat());
  return Array.from({ length: count }, (_, offset) => {
    const n = from + offset;
    const { role, name, content } = all[n % all.length] as Said;
    return {
      role,
      name,
      content: `${content} #${n.toString(36)}x`,
      createdAt: new Date(1.6e12 + n * 60_000).toISOString(),
    };
  });
}

export async function fill(
  mullion: Mullion,
  chats: readonly Chat[],
  subject: string,
  count: number,
  size = MESSAGES_OF_A_SESSION,
) {
  for (let from = 0; from < count; from += size)
    await mullion.appendMessages(`${subject} ${from / size}`, {
      subject,
      messages: messagesFrom(chats, from, size),
    });
}

/** The median milliseconds of each piece of work, after a third as many rounds to warm up. */
export async function medians(
  rounds: number,
  works: readonly ((round: number) => Promise<number>)[],
): Promise<number[]> {
  const times = works.map((): number[] => []);
  for (let round = 0; round < (rounds * 4) / 3; round++)
    for (const [n, work] of works.entries()) times[n]?.push(await work(round));
  return times.map((all) => all.slice(-rounds).sort((a, b) => a - b)[rounds >> 1] ?? Number.NaN);
}

async function time(work: () => Promise<unknown>): Promise<number> {
  const since = performance.now();
  await work();
  return performance.now() - since;
}

/** Times a recorded turn that asks a question in one of the subject's sessions. It is then finished, as in a chat. */
export function turnOf(mullion: Mullion, chats: readonly Chat[], subject: string, recallTokens: number) {
  const questions = chats.flatMap((chat) => chat.questions.map(({ question }) => question));
  const settings = { format: "openai-chat", model: "gpt-4o", budget: { recallTokens } } as const;
  return async (round: number): Promise<number> => {
    const session = `${subject} ${(recallTokens > 0 ? 0 : 50) + Math.floor(round / 10)}`;
    const since = performance.now();
    const { id } = await mullion.turn({
      ...settings,
      subject,
      session,
      brief: questions[round % questions.length],
    });
    const ms = performance.now() - since;
    await mullion.finish(id, { messages: [{ role: "assistant", content: `An answer. #${round}` }] });
    return ms;
  };
}

export const ratio = (name: string, ms = Number.NaN, against = Number.NaN, target?: number): Row => ({
  name,
  ms,
  "against, ms": against,
  times: ms / against,
  target: target ? `at most ${target}` : "",
});

export async function turnRatios(folder: string, chats: readonly Chat[], others: number): Promise<Row[]> {
  const open = (name: string) => createRuntime({ db: join(folder, `${name}.db`) });
  const [alone, crowded, large] = [await open("alone"), await open("crowded"), await open("large")];
  await fill(alone, chats, "ada", 10_000);
  await fill(large, chats, "ada", 100_000);
  await fill(crowded, chats, "ada", 10_000);
  for (let n = 0; n < others / 10_000; n++) await fill(crowded, chats, `other ${n}`, 10_000, 1000);

  const [without, small, among, big] = await medians(ROUNDS, [
    turnOf(alone, chats, "ada", 0),
    ...[alone, crowded, large].map((mullion) => turnOf(mullion, chats, "ada", 2000)),
  ]);
  await Promise.all([alone, crowded, large].map((mullion) => mullion.close()));
  const cold = (name: string) => async (round: number) => {
    const mullion = await open(name);
    return turnOf(mullion, chats, "ada", 2000)(round).finally(() => mullion.close());
  };
  const [smallCold, bigCold] = await medians(3, [cold("alone"), cold("large")]);
  return [
    ratio("A turn with recall against one without, 10,000 messages", small, without, 3),
    ratio(`The same subject among ${others.toLocaleString("en-US")} messages of others`, among, small, 1.2),
    ratio("100,000 messages against 10,000", big, small, 4),
    ratio("A process's first turn for 10,000 messages, against later ones", smallCold, small),
    ratio("The same for 100,000", bigCold, big),
  ];
}

export async function memoryRatio(chats: readonly Chat[], entries: number): Promise<Row> {
  const mullion = await createRuntime({ limits: { memoryEntries: 2 * entries } });
  for (const { content } of messagesFrom(chats, 0, entries))
    await mullion.addMemory("ada", { text: content });
  const turn = () => time(() => mullion.turn({ subject: "ada", brief: "Where did Melanie go camping?" }));
  const afterWrite = (round: number) => mullion.addMemory("ada", { text: `Fact ${round}` }).then(turn);
  const [written, warm] = await medians(30, [afterWrite, turn]);
  await mullion.close();
  return ratio(`A turn after a write to ${entries.toLocaleString("en-US")} memory entries`, written, warm, 2);
}

/** `release` is a built checkout from before the index. */
export async function importRatio(folder: string, chats: readonly Chat[], release: string): Promise<Row> {
  const released: { createRuntime: typeof createRuntime } = await import(join(release, "dist/src/index.js"));
  const both = await Promise.all(
    [createRuntime, released.createRuntime].map((create, n) =>
      create({ db: join(folder, `import-${n}.db`) }),
    ),
  );
  const importTo = (mullion: Mullion) => (round: number) => {
    const messages = messagesFrom(chats, round * 10_000, 10_000).map(({ role, content }) => ({
      role,
      content,
    }));
    return time(() => mullion.appendMessages(`session ${round}`, { subject: "ada", messages }));
  };
  const [indexed, plain] = await medians(6, both.map(importTo));
  await Promise.all(both.map((mullion) => mullion.close()));
  return ratio("An import of 10,000 messages against the release's", indexed, plain, 2);
}
