import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { TurnRequest } from "../../schemas/turn.js";
import { type Runtime, startRuntime } from "../../src/runtime/runtime.js";
import { appendMessages } from "../../src/runtime/sessions/messages.js";
import { openTurn } from "../../src/runtime/turns/index.js";
import { tallySome } from "../../src/runtime/usage/tallies.js";
import { openStore, type Store, type TurnWrite } from "../../src/store/index.js";
import { toMullion } from "./chat.js";
import { newBrief, newConversation, SMALL } from "./conversations.js";
import { APP, definition, subjectOf, turnFields } from "./turns.js";

const TURNS_PER_SESSION = 100;
const MESSAGES_PER_SESSION = 20;
const WRITES_AT_ONCE = 2_000;

export const FILLED_TAG = "channel";

export const filledSessions = (turns: number): string[] =>
  Array.from({ length: turns / TURNS_PER_SESSION }, (_, index) => `filled-${index}`);

/** A SQLite file in `folder` with this many turns. One that today's code left there is used again. */
export async function filledStore(folder: string, turns: number): Promise<string> {
  const own = join(folder, `store-of-${turns}`);
  const file = join(own, `${storedFormat()}.db`);
  if (existsSync(file)) return file;

  rmSync(own, { recursive: true, force: true });
  mkdirSync(own, { recursive: true });
  const unfinished = join(own, "unfinished.db");
  const store = await openStore(unfinished);
  await fill(store, turns).finally(() => store.close());
  renameSync(unfinished, file);
  return file;
}

function storedFormat(): string {
  const hash = createHash("sha256");
  for (const path of ["store/migrations", "records"]) {
    const folder = fileURLToPath(new URL(`../../src/${path}`, import.meta.url));
    const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
      name.endsWith(".ts"),
    );
    for (const name of names.sort()) hash.update(readFileSync(join(folder, name)));
  }
  return hash.digest("hex").slice(0, 12);
}

/** Each session's first turn is assembled. Its record is then written again under new ids, sessions taking turns. */
async function fill(store: Store, turns: number): Promise<void> {
  const firsts: TurnWrite[] = [];
  const open = (write: TurnWrite) => (firsts.push(write), store.turns.open(write));
  const runtime = startRuntime({ store: { ...store, turns: { ...store.turns, open } } });
  await runtime.versions.register(APP, definition);
  await inBatches(filledSessions(turns), 50, (session, index) => openFirstTurn(runtime, session, index));

  for (let pass = 1; pass < TURNS_PER_SESSION; pass++) {
    await inBatches(firsts, WRITES_AT_ONCE, async (first) => {
      const outcome = await store.turns.open(repeatOf(first, runtime.newId(), runtime.now()));
      if (outcome !== "written")
        throw new Error(`The store answered "${outcome}" while it was being filled.`);
    });
    // A server would otherwise do this while it is being timed.
    while (await tallySome(runtime));
    if (firsts.length > WRITES_AT_ONCE && pass % 10 === 0)
      console.error(`  ${pass}% of ${turns} turns stored`);
  }
}

async function openFirstTurn(runtime: Runtime, session: string, index: number): Promise<unknown> {
  const messages = newConversation(MESSAGES_PER_SESSION, index).map(toMullion);
  await appendMessages(runtime, { app: APP, session }, { messages, subject: subjectOf(session) });
  const request = TurnRequest.parse({
    ...turnFields({ size: SMALL, payload: index % 2 === 0 ? "default" : "openai-chat" }, session),
    brief: newBrief(),
    tags: index % 10 === 0 ? { [FILLED_TAG]: "web" } : undefined,
  });
  return openTurn(runtime, request);
}

function repeatOf(first: TurnWrite, id: string, createdAt: number): TurnWrite {
  const { head, window } = first;
  return {
    ...first,
    head: { ...head, id, createdAt },
    window: { ...window, createdAt, record: window.record.replaceAll(head.id, id) },
    appPieces: [],
    ownPieces: [],
  };
}

async function inBatches<T>(
  items: readonly T[],
  size: number,
  work: (item: T, index: number) => Promise<unknown>,
) {
  for (let from = 0; from < items.length; from += size) {
    await Promise.all(items.slice(from, from + size).map((item, index) => work(item, from + index)));
  }
}
