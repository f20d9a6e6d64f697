import { join } from "node:path";
import { interleave } from "../measure/rounds.js";
import { atLeast, type Findings, loadRow } from "../report/findings.js";
import { figure } from "../report/print.js";
import { startBare, startMullion, startPlain } from "../servers/start.js";
import { SMALL } from "../workload/conversations.js";
import { storeSessions } from "../workload/set-up.js";
import { finishedTurns, openedTurns, PAYLOADS } from "../workload/turns.js";
import { repliesOf, underLoad } from "./contenders.js";
import { CONNECTIONS, type Part, SESSIONS } from "./part.js";

export const throughput: Part = async (setting) => {
  const { folder, rounds } = setting;
  const findings: Findings = { tables: [], targets: [] };
  // Each contender has a process of its own, so that none empties another's caches between rounds.
  const [server, finishingServer, plainServer] = await Promise.all([
    startMullion(folder),
    startMullion(folder, join(folder, "finishing.db")),
    startPlain(folder),
  ]);

  for (const payload of PAYLOADS) {
    const shape = { size: SMALL, payload };
    const sessions = await storeSessions([server, plainServer], SESSIONS, SMALL.messages);
    const growing = await storeSessions([finishingServer], SESSIONS, SMALL.messages);
    const replies = await repliesOf(server, shape, sessions);
    const turns = openedTurns(shape, sessions);
    const measured = await interleave(rounds, [
      underLoad(setting, "Mullion", server, turns),
      underLoad(setting, "Bare Fastify", await startBare(folder, replies, "object"), turns),
      underLoad(setting, "Bare Fastify, bytes made ahead", await startBare(folder, replies, "bytes"), turns),
      underLoad(setting, "Plain service", plainServer, turns),
      underLoad(setting, "Mullion, opened and finished", finishingServer, finishedTurns(shape, growing)),
    ]);

    const [mullion, bare, bytes, plain, finished] = measured;
    findings.tables.push({
      title: `Throughput: stored sessions, ${SMALL.name} window, ${CONNECTIONS} connections, ${payload} payload`,
      rows: measured.map(loadRow),
      notes: [
        `Mullion has ${figure(mullion.perSecond / bytes.perSecond)} of the rate of Fastify sending bytes made ahead.`,
        `A turn takes ${figure(mullion.cpuMs / bare.cpuMs)} times bare Fastify's CPU, and ` +
          `${figure(mullion.cpuMs / plain.cpuMs)} times the plain service's.`,
      ],
    });
    findings.targets.push(
      atLeast(0.65, `Throughput over bare Fastify's, ${payload}`, mullion.perSecond / bare.perSecond),
      atLeast(
        0.6,
        `Opened and finished, over opened only, ${payload}`,
        finished.perSecond / mullion.perSecond,
      ),
      atLeast(4, `Throughput over the plain service's, ${payload}`, mullion.perSecond / plain.perSecond),
    );
  }
  return findings;
};
