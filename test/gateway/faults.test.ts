import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import t from "tap";
import { Defect } from "../../src/core/defect.js";
import { sendJson } from "../upstream/mock-upstream.js";
import { REPLIES, sendReply, startStream } from "./replies.js";
import { assistant, inTurn, startGateway, user } from "./set-up.js";

const { events } = REPLIES["openai-chat"]({ text: "Half whole" });
const [start, rest] = [events.slice(0, 2).join(""), events.slice(2).join("")];
const body = { model: "gpt-4o", stream: true, messages: [user("Hi")] };
const session = { "Mullion-Session": "s" };
const half = { messages: [assistant("Half ")] };
const hangs = (response) => startStream(response).write(start);

/** What arrives, and whether it ended as HTTP asks. */
async function receive(response) {
  const chunks = [];
  try {
    for await (const chunk of response.body) chunks.push(chunk);
  } catch {
    return { text: String(Buffer.concat(chunks)), ends: false };
  }
  return { text: String(Buffer.concat(chunks)), ends: true };
}

/** The log line of the first call, once that has ended. */
async function callLogged({ logs }) {
  for (;;) {
    const line = logs.find(({ msg }) => msg.startsWith("model call"));
    if (line) return line;
    await setImmediate();
  }
}

const error = 'data: {"error":{"message":"Overloaded"}}\n\n';
const FAULTS = {
  "an error": [
    (response) => response.writeHead(500).end("Down"),
    "Down",
    { ending: "refused", status: 500, detail: "Down" },
  ],
  "an error in its stream": [
    (response) => startStream(response).end(start + error),
    start + error,
    { ending: "failed", detail: "Overloaded" },
  ],
  "a stream that just ends": [
    (response) => startStream(response).end(start),
    start,
    { ending: "broken", ...half },
  ],
  "half an event": [
    (response) => startStream(response).end(`${start}data: {"cho`),
    `${start}data: {"cho`,
    { ending: "broken", ...half },
  ],
  "a broken connection": [
    (response) => startStream(response).write(start, () => response.destroy()),
    start,
    { ending: "broken", ...half },
    false,
  ],
  "a stall": [hangs, start, { ending: "stalled", ...half }, false, { timeoutMs: 1 }],
  "a page": [
    (response) => response.end("<html>"),
    "<html>",
    { ending: "unreadable", detail: /starts: <html>/ },
  ],
  "other JSON": [(response) => response.end('{"a":1}'), '{"a":1}', { ending: "unreadable" }],
  nothing: [(response) => response.end(), "", { ending: "unreadable" }],
  "nonsense between events": [
    (response) => startStream(response).end(`${start}data: 7\n\n${rest}`),
    `${start}data: 7\n\n${rest}`,
    { ending: "unreadable" },
  ],
};

for (const [what, [answer, text, call, ends = true, options]] of Object.entries(FAULTS)) {
  t.test(`relays ${what} as it came, records it and finishes nothing`, async (t) => {
    const { open, read, said, service } = await startGateway(t, answer, options);
    const response = await open("/chat/completions", body, session);
    t.strictSame(await receive(response), { text, ends });
    const turn = await read(response.headers.get("mullion-turn"));
    t.match(turn.modelCalls, [call]);
    t.same([turn.finish, await said("s")], [undefined, []]);
    t.has(await callLogged(service), { level: 40, turn: turn.id, ending: call.ending });
    t.match(
      (await service.get("/metrics")).text,
      `gateway_calls_total{format="openai-chat",ending="${call.ending}"} 1`,
    );
  });
}

t.test("answers 502 for an upstream that hangs up, and follows no redirect", async (t) => {
  const moved = (response) => response.writeHead(307, { location: "/elsewhere" }).end();
  const { chat, read, calls } = await startGateway(
    t,
    inTurn((response) => response.destroy(), moved),
  );
  const gone = await chat([user("Hi")]);
  t.match(gone, {
    status: 502,
    body: { error: { code: "model-unavailable", message: /--upstream openai/ } },
  });
  t.has((await read(gone.turn)).modelCalls, [{ ending: "unreachable" }]);
  t.has(await chat([user("Hi")]), { status: 307, headers: { location: undefined } });
  t.equal(calls.length, 2);
});

t.test("hands on each chunk before the next is sent, even half a character", async (t) => {
  const bytes = Buffer.from(REPLIES["openai-chat"]({ text: "日本語です" }).events.join(""));
  const cut = bytes.indexOf("日") + 1;
  let upstream;
  const { open, read } = await startGateway(t, (response) =>
    (upstream = startStream(response)).write(bytes.subarray(0, cut)),
  );
  const response = await open("/chat/completions", body);
  const reader = response.body.getReader();
  t.same(Buffer.from((await reader.read()).value), bytes.subarray(0, cut));
  upstream.write(bytes.subarray(cut));
  await reader.read();
  // The stream is still open, and the client leaves at its last event, as some SDKs do.
  await reader.cancel();
  t.has(await read(response.headers.get("mullion-turn")), {
    finish: { messages: [assistant("日本語です")] },
  });
});

for (const started of [false, true]) {
  t.test(
    `ends the upstream call when the client leaves ${started ? "in" : "before"} the answer`,
    async (t) => {
      const client = new AbortController();
      const { open, read, calls, service } = await startGateway(t, started ? hangs : () => client.abort());
      const response = await open("/chat/completions", body, {}, client.signal).catch(() => {});
      await response?.body.getReader().read();
      client.abort();
      await calls[0].closed;
      const turn = await read((await callLogged(service)).turn);
      t.has(turn, { finish: undefined, modelCalls: [{ ending: "client-left", ...(started && half) }] });
    },
  );
}

t.test("reads no faster than the client, and drops one that stops reading", async (t) => {
  const [comment, most] = [`:${"x".repeat(65_536)}\n`, 4_096];
  let sent = 0;
  async function flood(response, { closed }) {
    startStream(response);
    while (++sent < most && !response.destroyed)
      if (!response.write(comment)) await Promise.race([once(response, "drain"), closed]);
    response.end();
  }
  const { open, service } = await startGateway(t, flood, { capacity: { transferMs: 400 } });
  const unread = await open("/chat/completions", body);
  t.has(await callLogged(service), { ending: "client-left" });
  t.ok(sent < most / 4, `${sent} of ${most} were taken`);
  await unread.body.cancel().catch(() => {});
});

const long = "x".repeat(10_000);
const TOO_LARGE = {
  "a whole reply": JSON.stringify(REPLIES["openai-chat"]({ text: long.repeat(20) }).whole),
  "one event": `data: ${long.repeat(20)}`,
  "many events": REPLIES["openai-chat"]({ text: long }).events[1].repeat(40) + rest,
};

for (const [what, text] of Object.entries(TOO_LARGE)) {
  t.test(`relays ${what} past bodyBytes, and keeps none of it`, async (t) => {
    const { chat, read } = await startGateway(t, (response) => response.end(text), {
      limits: { bodyBytes: 50_000 },
    });
    const answer = await chat([user("Hi")]);
    t.ok(answer.text === text);
    t.match((await read(answer.turn)).modelCalls, [{ ending: "unreadable", detail: /bodyBytes, 50,000/ }]);
  });
}

t.test("records a long stream of a short reply", async (t) => {
  const text = events[0] + events[1].repeat(2_000) + rest;
  const { chat, read } = await startGateway(t, (response) => response.end(text), {
    limits: { bodyBytes: 50_000 },
  });
  t.equal((await read((await chat([user("Hi")])).turn)).finish.messages[0].content.length, 10_005);
});

t.test("at shutdown lets a stream finish, and cuts and records one that does not", async (t) => {
  const upstreams = [];
  const { open, service, runtime } = await startGateway(
    t,
    (response) => upstreams.push(response) && hangs(response),
    { capacity: { drainMs: 0 } },
  );
  const cut = await open("/chat/completions", body);
  await service.app.close();
  t.has(await receive(cut), { ends: false });
  t.match(await runtime.store.gateway.listCalls(cut.headers.get("mullion-turn")), [/"ending":"shutdown"/]);

  const patient = await startGateway(t, (response) => upstreams.push(response) && hangs(response));
  const whole = await patient.open("/chat/completions", body);
  const closed = patient.service.app.close();
  upstreams[1].end(rest);
  t.strictSame(await receive(whole), { text: start + rest, ends: true });
  await closed;
});

t.test("gives the client its answer though the store fails after the call began", async (t) => {
  const { send, runtime, service } = await startGateway(t, (response, call) => {
    runtime.store.gateway.addCall = () => Promise.reject(new Defect("store-unavailable", "Gone."));
    sendReply(response, call, { text: "Half whole" });
  });
  t.has(await send("/chat/completions", body), { status: 200, text: start + rest });
  t.has(await callLogged(service), { level: 40, msg: "model call not recorded" });
  t.match((await service.get("/metrics")).text, "gateway_unrecorded_total 1");
});

t.test("holds open streams to a limit of their own, which leaves turns their room", async (t) => {
  const capacity = { streams: 3, requestsInFlight: 2, drainMs: 0 };
  const { open, send, service } = await startGateway(
    t,
    inTurn(hangs, hangs, hangs, (response) => sendJson(response, {})),
    { capacity },
  );
  const streams = [];
  while (streams.length < 3) streams.push(await open("/chat/completions", body));
  t.match(await send("/chat/completions", body), {
    status: 429,
    body: { error: { code: "overloaded", message: /streams, 3/ } },
  });
  t.equal((await service.post("/turns", { app: "trips", brief: "Hi" })).status, 201);
  await streams[0].body.cancel();
  await callLogged(service);
  t.equal((await send("/chat/completions", body)).status, 200);
});
