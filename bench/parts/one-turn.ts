import { type Contender, interleave, msFor } from "../measure/rounds.js";
import { median } from "../measure/sample.js";
import { atLeast, type Findings, latencyRow } from "../report/findings.js";
import { figure } from "../report/print.js";
import type { Server } from "../servers/process.js";
import { startMullion } from "../servers/start.js";
import { type Library, startLibraries } from "../trimmers/libraries.js";
import type { ChatMessage } from "../workload/chat.js";
import { LARGE, newConversation, type Size, SMALL } from "../workload/conversations.js";
import { ask, checkedTurn, storeSessions } from "../workload/set-up.js";
import {
  APP,
  heldFields,
  inRotation,
  openedTurns,
  PAYLOADS,
  subjectOf,
  turnFields,
  turnSender,
  type Shape,
} from "../workload/turns.js";
import { cold, repliesOf, warm } from "./contenders.js";
import type { Part, Setting } from "./part.js";

interface Entrant extends Contender {
  /** Past messages in its window. */
  readonly kept?: () => number;
  /** Mullion's time is held against the fastest of these. */
  readonly isRival?: boolean;
  readonly target?: { readonly times: number; readonly work: string };
}

interface Trial {
  readonly setting: Setting;
  readonly size: Size;
  readonly history: readonly ChatMessage[];
}

/** One turn at a time: Mullion over HTTP beside the libraries in process, on the same conversation. */
export const oneTurn: Part = async (setting) => {
  const findings: Findings = { tables: [], targets: [] };
  const libraries = await startLibraries();

  for (const size of [SMALL, LARGE]) {
    const trial = { setting, size, history: newConversation(size.messages) };
    // Stored by one process and read by the next, which has then seen none of their text.
    const loader = await startMullion(setting.folder);
    const unseen: Unseen[] = [];
    for (const payload of PAYLOADS) unseen.push(await storeUnseen(trial, loader, { size, payload }));
    await loader.stop();
    const server = await startMullion(setting.folder);

    const entrants: Entrant[] = [];
    for (const sessions of unseen) entrants.push(...(await mullionEntrants(trial, server, sessions)));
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

const coldTurns = ({ setting, size }: Trial): number => (setting.quick ? 1 : size === LARGE ? 4 : 20);

/** Sessions that have had no turn, and as many that have had one. */
interface Unseen {
  readonly shape: Shape;
  readonly imported: string[];
  readonly served: string[];
}

async function storeUnseen(trial: Trial, loader: Server, shape: Shape): Promise<Unseen> {
  const store = () =>
    storeSessions([loader], (trial.setting.rounds + 1) * coldTurns(trial), shape.size.messages);
  const [imported, served] = [await store(), await store()];
  await repliesOf(loader, shape, served);
  return { shape, imported, served };
}

async function mullionEntrants(
  trial: Trial,
  server: Server,
  { shape, imported, served }: Unseen,
): Promise<Entrant[]> {
  const { setting, size, history } = trial;
  const session = `${size.name}-${shape.payload}`;
  await ask(server, "POST", `/apps/${APP}/sessions/${session}/messages`, {
    subject: subjectOf(session),
    providerMessages: { format: "openai-chat", messages: history },
  });

  const targetOf = (times: number, source: string): Entrant["target"] => ({
    times,
    work: `Speed over the fastest peer's, ${size.name}, ${source}, ${shape.payload}`,
  });

  async function warmEntrant(source: string, fields: object, times: number): Promise<Entrant> {
    const { receipt } = await checkedTurn(server, fields);
    return {
      ...warm(setting, `Mullion, ${shape.payload}, ${source}, warm`, server, turnSender(fields)),
      kept: () => receipt.history.kept,
      target: targetOf(times, `${source}, warm`),
    };
  }

  const jobs = coldTurns(trial);
  const coldEntrant = (source: string, sessions: string[]): Entrant => ({
    ...cold(`Mullion, ${shape.payload}, ${source}`, server, jobs, () =>
      openedTurns(shape, sessions.splice(0, jobs)),
    ),
    target: targetOf(1.5, source),
  });
  const unseenHistory = () => turnSender(heldFields(shape, newConversation(size.messages)));
  return [
    await warmEntrant("stored", turnFields(shape, session), 10),
    coldEntrant("stored, cold, just imported", imported),
    coldEntrant("stored, cold, from another replica", served),
    await warmEntrant("history sent", heldFields(shape, history), 2),
    cold(`Mullion, ${shape.payload}, history sent, cold`, server, jobs, () =>
      inRotation(Array.from({ length: jobs }, unseenHistory)),
    ),
  ];
}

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
