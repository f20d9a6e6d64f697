import { closedLoop } from "../measure/load.js";
import type { Contender } from "../measure/rounds.js";
import { figure } from "../report/print.js";
import { startMullion } from "../servers/start.js";
import { SMALL } from "../workload/conversations.js";
import { storeSessions } from "../workload/set-up.js";
import { listings, openedTurns, PAGE, PAYLOADS } from "../workload/turns.js";
import { cold, repliesOf, warm } from "./contenders.js";
import { CONNECTIONS, type Part } from "./part.js";
import { compareScales, type Pair } from "./scaling.js";

const TIMES = 100;

/** A session with 100 times the messages and 100 times the recorded turns. Both end alike, so their windows match. */
export const longSession: Part = async (setting) => {
  const { folder, rounds, quick } = setting;
  const coldTurns = quick ? 1 : 2;
  const shape = { size: SMALL, payload: "default" } as const;

  const loader = await startMullion(folder);
  async function store(times: number) {
    const used = await storeSessions([loader], 1, SMALL.messages * times);
    await repliesOf(loader, shape, used);
    await closedLoop(loader, openedTurns(shape, used), {
      connections: CONNECTIONS,
      until: { jobs: PAGE * times },
    });
    return { used, unseen: await storeSessions([loader], (rounds + 1) * coldTurns, SMALL.messages * times) };
  }
  const [short, long] = [await store(1), await store(TIMES)];
  await loader.stop();

  const server = await startMullion(folder);
  const pairOf = (make: (sessions: typeof short) => Contender): Pair => ({
    small: make(short),
    large: make(long),
  });
  const title = `A session of ${figure(SMALL.messages)} messages (small), and of ${figure(SMALL.messages * TIMES)} (large)`;
  return compareScales(rounds, `Session ${TIMES} times as long`, title, [
    // First, while the short session has few turns.
    pairOf(({ used }) => warm(setting, "listing its turns", server, listings([`&session=${used[0]}`]))),
    ...PAYLOADS.map((payload) =>
      pairOf(({ used }) =>
        warm(setting, `a turn, ${payload}`, server, openedTurns({ size: SMALL, payload }, used)),
      ),
    ),
    {
      ...pairOf(({ unseen }) =>
        cold("a cold turn, default", server, coldTurns, () =>
          openedTurns(shape, unseen.splice(0, coldTurns)),
        ),
      ),
      fewSamples: true,
    },
  ]);
};
