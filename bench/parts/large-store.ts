import { statSync } from "node:fs";
import type { Contender } from "../measure/rounds.js";
import { figure } from "../report/print.js";
import { startMullion } from "../servers/start.js";
import { SMALL } from "../workload/conversations.js";
import { FILLED_TAG, filledSessions, filledStore } from "../workload/filled-store.js";
import { ask, storeSessions } from "../workload/set-up.js";
import { AGENT, APP, listings, openedTurns, PAGE, PAYLOADS, subjectOf } from "../workload/turns.js";
import { repliesOf, underLoad, warm } from "./contenders.js";
import { CONNECTIONS, type Part, SESSIONS } from "./part.js";
import { compareScales, type Pair } from "./scaling.js";

const FEW_TURNS = 1_000;

const FILTERS: Readonly<Record<string, (session: string) => string>> = {
  app: () => "",
  agent: () => `&agent=${AGENT}`,
  tag: () => `&tag=${FILLED_TAG}`,
  session: (session) => `&session=${session}`,
  subject: (session) => `&subject=${subjectOf(session)}`,
};

/** Two servers side by side, one on a store of a thousand turns and one on a store of a million. */
export const largeStore: Part = async (setting) => {
  const { folder, storesFolder, rounds, quick } = setting;
  const manyTurns = quick ? 10_000 : 1_000_000;

  async function serve(turns: number, where: string) {
    const file = await filledStore(where, turns);
    const server = await startMullion(folder, file);
    for (const filter of Object.values(FILTERS)) {
      const path = `/turns?app=${APP}&limit=${PAGE}${filter(filledSessions(turns)[0] ?? "")}`;
      const { items } = await ask<{ items: unknown[] }>(server, "GET", path);
      if (items.length !== PAGE)
        throw new Error(`${path} should list a full page, not ${items.length} turns.`);
    }
    return { server, filled: filledSessions(turns), megabytes: statSync(file).size / 1e6 };
  }
  const large = await serve(manyTurns, storesFolder);
  const small = await serve(FEW_TURNS, folder);
  const sessions = await storeSessions([small.server, large.server], SESSIONS, SMALL.messages);

  const pairOf = (make: (store: typeof small) => Contender): Pair => ({
    small: make(small),
    large: make(large),
  });
  const turnsAs = (payload: (typeof PAYLOADS)[number]) => openedTurns({ size: SMALL, payload }, sessions);
  for (const { server } of [small, large]) {
    for (const payload of PAYLOADS) await repliesOf(server, { size: SMALL, payload }, sessions);
  }

  const title = `A store of ${figure(FEW_TURNS)} turns (small), and of ${figure(manyTurns)} in ${figure(large.megabytes)} MB (large)`;
  return compareScales(rounds, `Store of ${figure(manyTurns)} turns`, title, [
    // First, while the small store is small.
    ...Object.entries(FILTERS).map(([by, filter]) =>
      pairOf(({ server, filled }) => warm(setting, `listing by ${by}`, server, listings(filled.map(filter)))),
    ),
    ...PAYLOADS.map((payload) =>
      pairOf(({ server }) => warm(setting, `a turn, ${payload}`, server, turnsAs(payload))),
    ),
    pairOf(({ server }) =>
      underLoad(setting, `a turn, ${CONNECTIONS} connections`, server, turnsAs("default")),
    ),
  ]);
};
