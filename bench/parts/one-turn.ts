import { interleave, msFor } from "../measure/rounds.js";
import { median } from "../measure/sample.js";
import { atLeast, type Findings, latencyRow } from "../report/findings.js";
import { figure } from "../report/print.js";
import type { Server } from "../servers/process.js";
import { startMullion } from "../servers/start.js";
import { type Library, startLibraries } from "../trimmers/libraries.js";
import { LARGE, newConversation, SMALL } from "../workload/conversations.js";
import { checkedTurn } from "../workload/set-up.js";
import { heldFields } from "../workload/turns.js";
import { type Entrant, enterMullion, type Trial } from "./entrants.js";
import type { Part } from "./part.js";

/** One turn at a time: Mullion over HTTP beside the libraries in process, on the same conversation. */
export const oneTurn: Part = async (setting) => {
  const findings: Findings = { tables: [], targets: [] };
  const libraries = await startLibraries();

  for (const size of [SMALL, LARGE]) {
    const trial = { setting, size, history: newConversation(size.messages) };
    const { server, entrants } = await enterMullion(trial, () => startMullion(setting.folder));
    entrants.push(...libraries.flatMap((library) => libraryEntrants(trial, library)));
    const measured = (await interleave(setting.rounds, entrants)).filter(({ jobs }) => jobs > 0);
    const fastest = measured.filter(({ isRival }) => isRival).reduce((a, b) => (b.p50 < a.p50 ? b : a));

    findings.tables.push({
      title: `One turn: ${size.name} window from ${figure(size.messages)} messages`,
      rows: measured.map((entrant) => ({
        ...latencyRow(entrant),
        "messages kept": entrant.kept?.() ?? "",
        speed: fastest.p50 / entrant.p50,
      })),
      notes: [
        `Speed is against the fastest peer without memoised counts: ${fastest.name}.`,
        await callersWork(trial, server),
      ],
    });
    for (const { target, p50 } of size === LARGE ? measured : []) {
      if (target) findings.targets.push(atLeast(target.times, target.work, fastest.p50 / p50));
    }
    await server.stop();
  }
  return findings;
};

function libraryEntrants({ setting, size, history }: Trial, library: Library): Entrant[] {
  return library.countings.map((counting) => {
    const isRival = !counting.startsWith("memoised");
    const isSlow = isRival && library.quadratic && size === LARGE;
    let kept = NaN;
    async function run(round: number) {
      if (isSlow && (setting.quick || round !== 1)) return undefined;
      const timing = await library.time({
        history,
        limitTokens: size.windowTokens,
        counting,
        ms: msFor(round, setting.timingMs),
      });
      kept = timing.kept;
      return timing;
    }
    return { name: `${library.name}, ${counting}`, run, isRival, kept: () => kept };
  });
}

/** What a caller in Node pays beside the times in the table, which end at the reply's last byte. */
async function callersWork({ size, history }: Trial, server: Server): Promise<string> {
  const fields = heldFields({ size, payload: "openai-chat" }, history);
  const reply = JSON.stringify(await checkedTurn(server, fields));
  function timeOf(work: () => unknown): string {
    const times = Array.from({ length: 15 }, () => {
      const startedAt = performance.now();
      work();
      return performance.now() - startedAt;
    });
    return figure(median(times));
  }
  const [write, read] = [timeOf(() => JSON.stringify(fields)), timeOf(() => JSON.parse(reply))];
  return `Not in Mullion's times: a caller takes ${write} ms to serialise this history, and ${read} ms to parse an openai-chat reply.`;
}
