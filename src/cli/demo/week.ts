import type { Message } from "../../../schemas/message.js";
import type { TurnRequest } from "../../../schemas/turn.js";
import type { Usage } from "../../../schemas/usage.js";
import { type Runtime, startRuntime } from "../../runtime/runtime.js";
import { addMemory } from "../../runtime/subjects/memory.js";
import { type Answer, finishTurn, openTurn, stepTurn } from "../../runtime/turns/index.js";
import { addFeedback } from "../../runtime/usage/feedback.js";
import { openStore } from "../../store/index.js";
import { BREWING, CUSTOMERS, guideTo, ledgerOf, shop, SUPPORT } from "./shop.js";

const APP = "demo";
/** Studio shows a notice on every page of an app that has turns with this tag. */
const TAGS = { generated: "mullion-demo" };
const DAY_MS = 86_400_000;
const VISITS_BY_DAY = [5, 7, 6, 9, 8, 10, 7];
const DAY_OF_THE_RELEASE = 3;
const AUDITED_ORDERS_BY_DAY = [0, 14, 0, 18, 0, 30, 0];

type Call = readonly [tool: string, order: string, result: string];

const nth = <Item>(items: readonly Item[], n: number): Item => items[n % items.length]!;

/** As if the provider had billed what Mullion counted. */
const billFor = ({ receipt }: Answer, outputTokens: number): Usage => ({
  inputTokens: receipt.inputTokens,
  cachedTokens: receipt.cache.reusedTokens,
  outputTokens,
});

/** Plays the app's part and the model's. Answers the turn's id. */
async function play(
  runtime: Runtime,
  request: TurnRequest,
  calls: readonly Call[],
  answer: string,
): Promise<string> {
  let window = await openTurn(runtime, { app: APP, tags: TAGS, ...request });
  const { id } = window;
  for (const [index, [name, order, content]] of calls.entries()) {
    const call = { id: `call_${id.slice(-6)}_${index}`, name, arguments: JSON.stringify({ order }) };
    const messages: Message[] = [
      { role: "assistant", toolCalls: [call] },
      { role: "tool", toolCallId: call.id, content },
    ];
    window = await stepTurn(runtime, id, { messages, usage: billFor(window, 20) });
  }
  const usage = billFor(window, Math.ceil(answer.length / 4));
  await finishTurn(runtime, id, { messages: [{ role: "assistant", content: answer }], usage });
  return id;
}

/** One customer's session: questions about an order or, each third time, one about brewing. */
async function visit(runtime: Runtime, n: number, isReleased: boolean): Promise<void> {
  const { name } = nth(CUSTOMERS, n);
  const who = { scope: { name }, subject: name, session: `chat-${100 + n}` };
  if (n % 3 === 2) {
    const { brief, guide, answer } = nth(BREWING, Math.floor(n / 3));
    const documents = [guideTo(guide, 30), guideTo("Grinder", 20 + (n % 4) * 15)];
    const id = await play(runtime, { ...who, agent: "barista", brief, documents }, [], answer);
    await addFeedback(runtime, id, { name: "helpful", value: n % 4 === 3 ? 0 : 1 });
    return;
  }
  const order = `K-${1000 + n}`;
  const fill = (text: string): string => text.replace("#", order);
  for (let turn = 0; turn <= 1 + (n % 2); turn++) {
    const { brief, tool, result, answer } = nth(SUPPORT, Math.floor(n / 2) + turn);
    const id = await play(
      runtime,
      { ...who, agent: "support", brief: fill(brief) },
      [[tool, order, fill(result)]],
      fill(answer),
    );
    const isHappy = (n + turn) % (isReleased ? 7 : 3) !== 0;
    if (turn === 1)
      await addFeedback(runtime, id, {
        name: "helpful",
        value: Number(isHappy),
        comment: isHappy ? undefined : "Too wordy.",
      });
  }
}

function audit(runtime: Runtime, day: number, orders: number): Promise<string> {
  const calls = Array.from({ length: orders }, (_, n): Call => [
    "read_ledger",
    `K-${1000 + n}`,
    ledgerOf(1000 + n),
  ]);
  const request = {
    agent: "auditor",
    scope: { name: "the warehouse" },
    session: `audit-${day}`,
    brief: "Audit the latest orders.",
  };
  return play(runtime, request, calls, `All ${orders} orders agree with the ledger.`);
}

/** A runtime in memory that holds the seven days up to `end`, and from then on keeps the real time. */
export async function generateWeek(end: number): Promise<Runtime> {
  const start = (Math.floor(end / DAY_MS) + 1 - VISITS_BY_DAY.length) * DAY_MS;
  let clock: number | undefined = start;
  const runtime = startRuntime({
    store: await openStore(),
    now: () => (clock === undefined ? Date.now() : clock++),
  });
  await runtime.versions.register(APP, shop(1), "live");
  for (const { name, remembered } of CUSTOMERS)
    await addMemory(runtime, { app: APP, subject: name }, { text: remembered });

  let visits = 0;
  for (const [day, count] of VISITS_BY_DAY.entries()) {
    const morning = start + day * DAY_MS;
    const length = Math.min(DAY_MS, end - morning);
    if (day === DAY_OF_THE_RELEASE) await runtime.versions.register(APP, shop(2), "live");
    for (let n = 1; n <= count; n++) {
      clock = Math.max(clock, morning + Math.floor((length * n) / (count + 1)));
      await visit(runtime, visits++, day >= DAY_OF_THE_RELEASE);
    }
    const orders = nth(AUDITED_ORDERS_BY_DAY, day);
    if (orders > 0) await audit(runtime, day, orders);
  }
  clock = undefined;
  return runtime;
}
