import t from "tap";
import { formatOf, REPLIES, startStream } from "../gateway/replies.js";
import { PATHS, startGateway, WEATHER } from "../gateway/set-up.js";
import { anyJson, awkwardText, damaged, mutated } from "../stress/fuzz/awkward.js";
import { Random } from "../stress/rig/random.js";
import { needsData, readDataLines } from "../support/needs.js";

const REQUESTS = Number(process.env.REQUESTS ?? 400);
const random = new Random(Number(process.env.SEED ?? 1));
const spoiled = (value, share) =>
  random.chance(share) ? spoiled(mutated(random, value) ?? null, share / 2) : value;

/** A reply, whole or streamed, of which a part is now and then wrong. */
function answer(response, { url, body }) {
  const { whole, events } = REPLIES[formatOf(url)](random.pick([{ text: "Snow." }, { calls: [WEATHER] }]));
  if (!body.stream && !url.includes("stream")) {
    const json = JSON.stringify(spoiled(whole, 0.5) ?? null);
    return response
      .writeHead(200, { "content-type": "application/json" })
      .end(random.chance(0.05) ? damaged(random, json) : json);
  }
  const spoil = (event) =>
    event.replace(/\{.*\}/, (json) => JSON.stringify(spoiled(JSON.parse(json), 0.2) ?? null));
  return startStream(response).end(
    events
      .filter(() => random.chance(0.95))
      .map(spoil)
      .join(""),
  );
}

function headers() {
  const name = () => encodeURIComponent(random.pick(["a", "b", awkwardText(random).toWellFormed()]));
  const session = name();
  const all = {
    "mullion-session": session,
    "mullion-subject": session,
    "mullion-history": random.pick(["stored", "held"]),
    "mullion-scope": encodeURIComponent(JSON.stringify(anyJson(random))),
    "mullion-tags": encodeURIComponent(JSON.stringify({ a: name() })),
  };
  return Object.fromEntries(Object.entries(all).filter((_, index) => random.chance(index < 2 ? 0.5 : 0.08)));
}

t.test("spoiled requests and replies never make the gateway fail", needsData(), async (t) => {
  const { send, service } = await startGateway(t, answer);
  const calls = readDataLines("calls.jsonl").filter(
    ({ format, request }) => format in PATHS && JSON.stringify(request).length < 20_000,
  );
  const faults = [];
  let served = 0;
  for (let count = 0; count < REQUESTS; count++) {
    const { format, request } = random.pick(calls);
    const stream = random.chance(0.4);
    const path = stream
      ? PATHS[format].replace(":generateContent", ":streamGenerateContent?alt=sse")
      : PATHS[format];
    const body = JSON.stringify(spoiled({ ...request, ...(format !== "gemini" && { stream }) }, 0.7) ?? null);
    const { status, text } = await send(path, body, headers());
    served += Number(status === 200);
    if (status >= 500) faults.push(`${status} ${text.slice(0, 200)} for ${path} ${body.slice(0, 300)}`);
  }
  t.strictSame(faults, []);
  t.strictSame(service.logs.filter(({ level }) => level >= 50).slice(0, 5), []);
  t.ok(served > REQUESTS / 3, `${served} were served`);
});
