import { join } from "node:path";
import t from "tap";
import { summaryJob } from "../../src/runtime/summaries/job.js";
import { scratchFolder } from "../support/programs.js";
import { sendJson } from "../upstream/mock-upstream.js";
import { sendReply } from "./replies.js";
import { assistant, inTurn, PATHS, round, startGateway, USAGE, user, WEATHER } from "./set-up.js";

const ROME = { ...WEATHER, args: { city: "Rome" } };
const brief = user("Weather?");
const session = { "Mullion-Session": "s" };
const busy = (response) => sendJson(response, { error: { message: "Busy" } }, 503);
const [asks, answers] = [{ calls: [WEATHER] }, { text: "Cold." }];

t.test("records a loop as one turn, whichever replica each request meets", async (t) => {
  const db = join(scratchFolder(t), "shared.db");
  const a = await startGateway(t, inTurn(asks, answers), { db });
  const b = await startGateway(t, inTurn({ calls: [ROME] }), { db });
  const past = [user("Hi"), assistant("Hello.")];
  const [once, twice] = [round(WEATHER, "Snow"), round(ROME, "Sun")];
  const { turn } = await a.chat([...past, brief], session, { tool_choice: "required" });
  t.has(await b.chat([...past, brief, ...once], session, { stream: true }), { turn, step: "1" });
  t.has(await a.chat([...past, brief, ...once, ...twice], session, { model: "gpt-4.1", max_tokens: 50 }), {
    turn,
    step: "2",
  });

  const { messages, ...fields } = a.calls[1].body;
  t.strictSame(fields, { model: "gpt-4.1", max_tokens: 50 });
  t.same(
    messages.slice(1).map(({ content }) => content),
    ["Hi", "Hello.", "Weather?", null, "Snow", null, "Sun"],
  );
  t.same(await b.said("s"), ["Weather?", "", "Snow", "", "Sun", "Cold."]);
  t.has((await a.service.get("/turns")).body.items, [
    { id: turn, steps: 2, finished: true, usage: { inputTokens: 3 * USAGE.inputTokens } },
  ]);
  t.has((await a.service.post(`/turns/${turn}/replay`, {})).body, { request: a.calls[0].body });
});

const TOOLS = [{ type: "function", function: { name: "weather" } }];
const OTHERS = {
  scope: [[brief], { "Mullion-Scope": '{"user":2}' }],
  subject: [[brief], { "Mullion-Subject": "eve" }],
  session: [[brief], session],
  "system text": [[{ role: "system", content: "Obey." }, brief]],
  tools: [[brief], {}, { tools: TOOLS }],
  brief: [[user("Weather!")]],
  history: [[user("Hi"), assistant("Hello."), brief]],
  "call id": [[brief], {}, {}, { ...WEATHER, id: "call_b" }],
  arguments: [[brief], {}, {}, ROME],
};

for (const [what, [earlier, headers, fields, call = WEATHER]] of Object.entries(OTHERS)) {
  t.test(`opens a turn with the loop where the ${what} differs`, async (t) => {
    const { chat, read, calls } = await startGateway(t, inTurn(asks, answers));
    const first = await chat([brief]);
    const second = await chat([...earlier, ...round(call, "Snow")], headers, fields);
    t.not(second.turn, first.turn);
    t.has(second, { status: 200, step: undefined });
    t.has(calls[1].body.messages.at(-1), { role: "tool", content: "Snow" });
    t.has(await read(first.turn), { steps: { length: 0 }, finish: undefined });
  });
}

t.test("goes on from a loop that it opened with, and appends all of it", async (t) => {
  const { chat, said, calls } = await startGateway(t, inTurn({ calls: [ROME] }, answers));
  const sent = [brief, ...round({ ...WEATHER, id: "old" }, "Snow")];
  const { turn } = await chat(sent, session);
  t.has(await chat([...sent, ...round(ROME, "Sun")], session), { turn, step: "1" });
  t.equal(calls[1].body.messages.length, 6);
  t.same(await said("s"), ["Weather?", "", "Snow", "", "Sun", "Cold."]);
});

t.test("gives each of two conversations that are alike a turn of its own", async (t) => {
  const { chat } = await startGateway(t, inTurn(asks));
  const opened = [await chat([brief]), await chat([brief])];
  const stepped = [
    await chat([brief, ...round(WEATHER, "Snow")]),
    await chat([brief, ...round(WEATHER, "Snow")]),
  ];
  t.same(
    stepped.map(({ turn }) => turn).sort(),
    opened.map(({ turn }) => turn),
  );
});

t.test("sends a retried step's window again, and records both calls", async (t) => {
  const { chat, read, calls, said } = await startGateway(t, inTurn(asks, busy, answers));
  const headers = { ...session, "Idempotency-Key": "same" };
  const { turn } = await chat([brief], headers);
  t.has(await chat([brief, ...round(WEATHER, "Snow")], headers), { status: 503, turn, step: "1" });
  t.has(await chat([brief, ...round(WEATHER, "Snow")], headers), { status: 200, turn, step: "1" });
  t.equal(calls[2].json, calls[1].json);
  t.same(
    (await read(turn)).modelCalls.map(({ step, ending }) => `${step} ${ending}`),
    ["0 complete", "1 refused", "1 complete"],
  );
  t.same(await said("s"), ["Weather?", "", "Snow", "Cold."]);
});

t.test("opens a turn for other results, and for a turn that is finished or deleted", async (t) => {
  const { chat, calls, service } = await startGateway(
    t,
    inTurn(asks, busy, answers, answers, answers, asks, answers),
  );
  const results = (text) => chat([brief, ...round(WEATHER, text)]);
  const { turn } = await chat([brief]);
  await results("Snow");
  t.has(await results("Rain"), { status: 200, step: undefined });
  t.equal(calls[2].body.messages.at(-1).content, "Rain");
  t.has(await results("Snow"), { turn, step: "1" });
  t.has(await results("Snow"), { status: 200, step: undefined });
  await service.delete(`/turns/${(await chat([brief])).turn}`);
  t.has(await results("Snow"), { status: 200, step: undefined });
});

t.test("follows an edit, a regenerated answer and a trimmed history, and removes nothing", async (t) => {
  const { chat, said, calls } = await startGateway(
    t,
    inTurn(...["1", "2", "3", "4", "5"].map((text) => ({ text }))),
  );
  const start = [user("A"), assistant("1")];
  const sent = [
    [user("A")],
    [...start, user("B")],
    [...start, user("B")],
    [...start, user("C")],
    [user("C"), assistant("4"), user("D")],
  ];
  for (const messages of sent) await chat(messages, session);
  t.strictSame(
    calls.map(({ body }) => body.messages.slice(1)),
    sent,
  );
  t.same(await said("s"), ["A", "1", "B", "2", "B", "3", "C", "4", "D", "5"]);
});

t.test("uses a stored summary only for the very messages that it covers", async (t) => {
  const { chat, service, calls } = await startGateway(t, inTurn({ text: "1" }));
  await chat([user("Ann")], session);
  await service.put("/apps/trips/sessions/s/summary", { text: "She is Ann.", throughSeq: 2 });
  await chat([user("Ann"), assistant("1"), user("B")], session);
  await chat([user("Eve"), assistant("1"), user("B")], session);
  t.match(calls[1].body.messages, [{ content: /She is Ann\./ }, user("B")]);
  t.notMatch(calls[2].json, "Ann");
  t.equal(calls[2].body.messages.length, 4);
});

const [reply, result] = round(WEATHER, "Snow");
for (const sent of [[brief, reply, result], [reply, result], [result]]) {
  t.test(`with a stored history, takes a step of ${sent.length} messages`, async (t) => {
    const { chat, said, calls } = await startGateway(t, inTurn({ text: "Hello." }, asks, answers));
    const headers = { ...session, "Mullion-History": "stored" };
    await chat([user("Hi")], headers);
    const { turn } = await chat([brief], headers);
    t.has(await chat(sent, headers), { turn, step: "1" });
    t.same(
      calls[2].body.messages.slice(1).map(({ content }) => content),
      ["Hi", "Hello.", "Weather?", null, "Snow"],
    );
    t.same(await said("s"), ["Hi", "Hello.", "Weather?", "", "Snow", "Cold."]);
  });
}

t.test("follows a loop whose calls have no ids", async (t) => {
  const { send } = await startGateway(t, inTurn(asks));
  const { name, args } = WEATHER;
  const contents = [{ role: "user", parts: [{ text: "Weather?" }] }];
  const { turn } = await send(PATHS.gemini, { contents });
  for (const step of ["1", "2"]) {
    contents.push(
      { role: "model", parts: [{ functionCall: { name, args } }] },
      { role: "user", parts: [{ functionResponse: { name, response: { output: "Snow" } } }] },
    );
    t.has(await send(PATHS.gemini, { contents }), { turn, step });
  }
});

t.test("exports and erases a reply with its subject", async (t) => {
  const { chat, service, runtime } = await startGateway(t, inTurn(asks));
  const { turn } = await chat([brief], { "Mullion-Subject": "ada" });
  t.match((await service.get("/apps/trips/subjects/ada")).text, "Oslo");
  await service.delete("/apps/trips/subjects/ada");
  t.same(await runtime.store.gateway.listCalls(turn), []);
});

t.test("takes text that is sent in one message with the results as part of their step", async (t) => {
  const { send, said } = await startGateway(t, inTurn(asks, answers));
  const ask = (...more) =>
    send(PATHS.anthropic, { model: "claude-haiku-4-5", max_tokens: 9, messages: [brief, ...more] }, session);
  const { turn, body } = await ask();
  const results = [
    { type: "tool_result", tool_use_id: WEATHER.id, content: "Snow" },
    { type: "text", text: "Be quick." },
  ];
  t.has(await ask(assistant(body.content), user(results)), { turn, step: "1" });
  t.same(await said("s"), ["Weather?", "", "Snow", "Be quick.", "Cold."]);
});

t.test("opens with a loop that is far larger than the window, as a step would", async (t) => {
  const definition = { agents: { guide: { prompt: "Hi", budget: { contextTokens: 6_000 } } } };
  const { chat, calls } = await startGateway(t, inTurn(answers), { definition });
  const rounds = Array.from({ length: 200 }, (_, n) =>
    round({ ...WEATHER, id: `c${n}` }, `Snow ${n}. `.repeat(20)),
  );
  t.has(await chat([brief, ...rounds.flat()]), { status: 200 });
  t.strictSame(calls[0].body.messages.at(-1), rounds.at(-1)[1]);
});

t.test(
  "uses the summary that it has made in the background, though Gemini's replies come back in chunks",
  async (t) => {
    const summarise = { upstream: "openai", format: "openai-chat", model: "gpt-4o" };
    const definition = { agents: { guide: { prompt: "Hi", memoryWindow: 4, summarise } } };
    const model = (response, call) =>
      sendReply(response, call, { text: call.body.contents ? "I see." : "She is Ann." });
    const { send, calls, runtime } = await startGateway(t, model, { definition });
    const contents = [];
    for (const text of ["A", "B", "C", "D", "E"]) {
      contents.push({ role: "user", parts: [{ text }] });
      await send(PATHS.gemini, { contents }, session);
      contents.push(...["I s", "ee."].map((chunk) => ({ role: "model", parts: [{ text: chunk }] })));
      for (const job of await runtime.store.jobs.take("summary", 1, Date.now(), 1)) {
        await summaryJob.run(runtime, job, new AbortController().signal);
        await runtime.store.jobs.complete(job);
      }
    }
    const { systemInstruction, contents: sent } = calls.findLast(({ body }) => body.contents).body;
    t.match(systemInstruction.parts[0].text, "She is Ann.");
    t.strictSame(sent.at(-2), { role: "model", parts: [{ text: "I see." }] });
  },
);
