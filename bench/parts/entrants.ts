import type { Contender } from "../measure/rounds.js";
import type { Server } from "../servers/process.js";
import type { ChatMessage } from "../workload/chat.js";
import { LARGE, newConversation, type Size } from "../workload/conversations.js";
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
import type { Pace } from "./part.js";

export interface Entrant extends Contender {
  /** Past messages in its window. */
  readonly kept?: () => number;
  /** Mullion's time is held against the fastest of these. */
  readonly isRival?: boolean;
  readonly target?: { readonly times: number; readonly work: string };
}

export interface Trial {
  readonly setting: Pace;
  readonly size: Size;
  readonly history: readonly ChatMessage[];
}

const coldTurns = ({ setting, size }: Trial): number => (setting.quick ? 1 : size === LARGE ? 4 : 20);

/** Each way of taking one turn, on one server. Every call of `start` must use the same store. */
export async function enterMullion(
  trial: Trial,
  start: () => Promise<Server>,
): Promise<{ server: Server; entrants: Entrant[] }> {
  // Stored by one process and read by the next, which has then seen none of their text.
  const loader = await start();
  const unseen: Unseen[] = [];
  for (const payload of PAYLOADS)
    unseen.push(await storeUnseen(trial, loader, { size: trial.size, payload }));
  await loader.stop();

  const server = await start();
  const entrants: Entrant[] = [];
  for (const sessions of unseen) entrants.push(...(await mullionEntrants(trial, server, sessions)));
  return { server, entrants };
}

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
