import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import t from "tap";
import { openStore } from "../../src/store/index.ts";
import { needsPostgres, startPostgres } from "../support/postgres.ts";
import { allPages, APP, append, newFile, opened, refsOf } from "./fixtures.ts";

const KILLS = Number(process.env.KILLS ?? 2);
t.setTimeout(300_000 + KILLS * 30_000);

/** What a writing process had acknowledged when it was killed. */
async function killMidWrite(db, round) {
  const script = fileURLToPath(new URL("crash-writer.ts", import.meta.url));
  const child = spawn(process.execPath, ["--import=tsx", script, db, String(round)], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const lines = [];
  for await (const line of createInterface(child.stdout)) {
    if (lines.push(line) === 20 + ((round * 37) % 50)) child.kill("SIGKILL");
  }
  return lines;
}

async function survivesKills(t, db) {
  const first = await openStore(db);
  await append(first, "s", [], { newId: "S" });
  await first.close();
  const acknowledged = [];
  for (let round = 0; round < KILLS; round++) acknowledged.push(...(await killMidWrite(db, round)));
  t.ok(acknowledged.length >= KILLS * 20);

  const store = await opened(t, db);
  // Waits for any commit that the last process had sent.
  const { lastSeq: length } = await append(store, "s", []);
  const messages = (await store.sessions.listMessages("S", 0, length)).map(({ json }) => JSON.parse(json));
  const whole = new Set();
  const turns = await allPages((page) => store.turns.list({ app: APP, ...page }), 100);
  for (const turn of turns) {
    if ((await refsOf(store, turn, turn.opening.refs)).length === 1) whole.add(`opened ${turn.id}`);
    const pair = turn.finish && messages.slice(turn.finish.lastSeq - 2, turn.finish.lastSeq).join();
    if (pair === `${turn.id} asks,${turn.id} answers`) whole.add(`finished ${turn.id}`);
  }
  const finished = turns.filter(({ finish }) => finish).length;
  t.strictSame(
    acknowledged.filter((line) => !whole.has(line)),
    [],
    "no acknowledged write is lost",
  );
  t.strictSame([whole.size, messages.length], [turns.length + finished, 2 * finished], "none is half there");
}

t.test("SQLite survives kill -9", (t) => survivesKills(t, newFile()));

t.test("PostgreSQL survives kill -9", needsPostgres(), async (t) => {
  const server = await startPostgres();
  t.teardown(server.close);
  await survivesKills(t, server.url);
});
