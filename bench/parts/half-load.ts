import { openLoop } from "../measure/load.js";
import { interleave } from "../measure/rounds.js";
import { atMost, type Findings, loadRow } from "../report/findings.js";
import { figure } from "../report/print.js";
import { startBare, startMullion } from "../servers/start.js";
import { SMALL } from "../workload/conversations.js";
import { storeSessions } from "../workload/set-up.js";
import { openedTurns, PAYLOADS } from "../workload/turns.js";
import { repliesOf, underLoad } from "./contenders.js";
import { type Part, SESSIONS } from "./part.js";

const ROUNDS_FOR_FULL_LOAD = 3;

export const halfLoad: Part = async (setting) => {
  const { folder, rounds, loadMs } = setting;
  const findings: Findings = { tables: [], targets: [] };
  const server = await startMullion(folder);

  for (const payload of PAYLOADS) {
    const shape = { size: SMALL, payload };
    const sessions = await storeSessions([server], SESSIONS, SMALL.messages);
    const bare = await startBare(folder, await repliesOf(server, shape, sessions), "object");
    const turns = openedTurns(shape, sessions);
    const [full] = await interleave(Math.min(rounds, ROUNDS_FOR_FULL_LOAD), [
      underLoad(setting, "Mullion, full load", server, turns),
    ]);

    const rate = full.perSecond / 2;
    const [half, floor] = await interleave(rounds, [
      { name: "Mullion, half of that", run: () => openLoop(server, turns, rate, loadMs) },
      { name: "Bare Fastify, the same rate", run: () => openLoop(bare, turns, rate, loadMs) },
    ]);
    findings.tables.push({
      title: `Half of full load, at a fixed rate: ${SMALL.name} window, ${payload} payload`,
      rows: [full, half, floor].map(loadRow),
      notes: [`Bare Fastify's p99 is ${figure(floor.p99 / floor.p50)} times its p50 on this machine.`],
    });
    findings.targets.push(
      atMost(3, `p99 at half load, over bare Fastify's, ${payload}`, half.p99 / floor.p99),
    );
  }
  return findings;
};
