import t from "tap";
import { counterFor } from "../../src/tokens/counter.js";
import { assistant, chat, limit, startApp, user, words } from "../support/turns.js";

/** Notes what each recorded turn sends to the store. */
function watchWrites({ runtime }) {
  const writes = [];
  const { turns } = runtime.store;
  const open = turns.open.bind(turns);
  turns.open = (write) => (writes.push(write), open(write));
  return writes;
}

t.test("reads a window back as it was sent, whatever has changed since", async (t) => {
  const app = await startApp(t, { agents: { a: { prompt: words(300) } } });
  await app.append("s", chat(200), "ada");
  const entry = await app.ok("POST", "/apps/default/subjects/ada/memory", { text: "Likes tea." });
  const shapes = [
    {},
    { conversation: "messages" },
    { format: "messages" },
    { format: "gemini", model: "gemini-2.5-pro", rawRequest: true },
    { format: "anthropic", model: "claude-sonnet-4-5", layout: "cache" },
  ];
  const sent = [];
  for (const shape of shapes) {
    const input = {
      agent: "a",
      session: "s",
      subject: "ada",
      brief: `"${words(200)}"\n`,
      budget: limit(4000),
      ...shape,
    };
    sent.push({ input, ...(await app.post("/turns", input)) });
  }
  await app.ok("DELETE", `/turns/${(await app.open({ agent: "a", session: "s", subject: "ada" })).id}`);
  await app.ok("PUT", "/apps/default", {});
  await app.ok("DELETE", `/apps/default/subjects/ada/memory/${entry.id}`);
  await app.append("s", chat(5), "ada");
  app.runtime.caches.forget();

  for (const { input, text, body } of sent) {
    const again = await app.get(`/turns/${body.id}`);
    t.ok(again.text.startsWith(text.slice(0, -1)), "byte for byte");
    t.strictSame(again.body.input, input);
  }
});

t.test("writes again what a deleted turn took with it", async (t) => {
  const app = await startApp(t);
  await app.append("s", chat(50));
  await app.ok("DELETE", `/turns/${(await app.open({ session: "s" })).id}`);
  const turn = await app.open({ session: "s" });
  t.equal((await app.read(turn)).system, turn.system);
});

t.test("points at stored pieces rather than copy them", async (t) => {
  const app = await startApp(t, { agents: { a: { prompt: words(3000, "policy") } } });
  await app.append("s", chat(1200, 60));
  const writes = watchWrites(app);
  for (const settings of [{}, { format: "openai-chat", model: "gpt-4o" }]) {
    const sizes = [];
    for (let n = 0; n < 30; n++) {
      const turn = await app.open({
        agent: "a",
        session: "s",
        brief: `new ${n}`,
        budget: limit(60_000),
        ...settings,
      });
      await app.finish(turn, [assistant(words(60))]);
      const { window, appPieces, ownPieces } = writes.at(-1);
      sizes.push(
        window.record.length + window.refs.join(" ").length + JSON.stringify([appPieces, ownPieces]).length,
      );
    }
    const median = sizes.toSorted((a, b) => a - b)[15];
    t.ok(median < 4096, `a 60,000-token window sends ${median} bytes to the store`);
  }
  t.equal(writes.filter((write) => JSON.stringify(write).includes("policy policy")).length, 1);
});

t.test("stores a long brief or document once, though the record shows it in several places", async (t) => {
  const app = await startApp(t);
  const writes = watchWrites(app);
  await app.open({
    brief: `BRIEF ${words(200)}`,
    documents: [{ text: `DOCUMENT ${words(200)}` }],
    format: "anthropic",
    layout: "cache",
  });
  const written = JSON.stringify({
    ...writes[0],
    firstWords: undefined,
    window: writes[0].window.record.replace(/"preview":"[^"]*"/, ""),
  });
  t.strictSame(written.match(/BRIEF|DOCUMENT/g).sort(), ["BRIEF", "DOCUMENT"]);
  t.notMatch(JSON.stringify(writes[0].appPieces), /BRIEF|DOCUMENT/);
});

t.test("reads and counts no more on 100,000 messages than on 1,000", async (t) => {
  const app = await startApp(t);
  const { store } = app.runtime;
  let rows = 0;
  const readSources = store.turns.readSources.bind(store.turns);
  const readTail = store.sessions.readTail.bind(store.sessions);
  store.turns.readSources = async (query) => {
    const sources = await readSources(query);
    rows += sources.messages.length;
    return sources;
  };
  store.sessions.readTail = async (...args) => {
    const messages = await readTail(...args);
    rows += messages.length;
    return messages;
  };

  const workOn = async (session, length, mark) => {
    const filler = Array.from({ length: length - 1000 }, (_, n) => (n % 2 ? assistant("a") : user("q")));
    const recent = chat(500, 20).map(({ role, content }) => ({ role, content: `${mark} ${content}` }));
    await app.append(session, [...filler, ...recent]);
    const measure = async () => {
      const [rowsBefore, charsBefore] = [rows, counterFor().tokenizedChars];
      const { receipt } = await app.open({ session, budget: limit(4000) });
      return {
        rows: rows - rowsBefore,
        chars: counterFor().tokenizedChars - charsBefore,
        kept: receipt.history.kept,
      };
    };
    return { cold: await measure(), warm: await measure() };
  };
  await app.open({ history: chat(1) });
  const short = await workOn("short", 1000, "x");
  const long = await workOn("long", 100_000, "y");
  t.strictSame(long, short);
  t.ok(short.cold.rows < 1.3 * short.cold.kept && short.cold.chars > 0, JSON.stringify(short.cold));
  t.match(long.warm, { rows: 0, chars: 0 });
});

t.test("answers a dry run with 200 and records nothing", async (t) => {
  const app = await startApp(t);
  const { status, body } = await app.post("/turns", { brief: "Hi", session: "s", dryRun: true });
  t.strictSame([status, (await app.get(`/turns/${body.id}`)).status], [200, 404]);
  t.equal((await app.get("/apps/default/sessions/s/messages")).status, 404);
});

t.test("gives an idempotency key its first result for a day", async (t) => {
  let now = Date.UTC(2026, 0, 1);
  const app = await startApp(t, {}, { now: () => now });
  const send = (body) => app.post("/turns", body, { "idempotency-key": "k" });
  const answers = await Promise.all([1, 2, 3].map(() => send({ brief: "Hi", scope: { a: 1, b: 2 } })));
  now += 86_000_000;
  await app.ok("PUT", "/apps/default", { ambient: { scope: { type: "object", required: ["c"] } } });
  answers.push(await send({ scope: { b: 2, a: 1 }, brief: "Hi" }));
  t.strictSame([...new Set(answers.map(({ status, text }) => status + text))], [201 + answers[0].text]);
  t.equal((await app.ok("GET", "/turns")).items.length, 1);

  const other = { brief: "Other", scope: { c: 1 } };
  t.match((await send(other)).body, { status: 409, defect: "conflict" });
  await app.ok("DELETE", `/turns/${answers[0].body.id}`);
  t.match((await send({ brief: "Hi", scope: { a: 1, b: 2 } })).body, { status: 409, detail: /deleted/ });
  now += 500_000;
  t.equal((await send(other)).status, 201);
});

t.test("lists turns newest first, by filter and by page", async (t) => {
  let now = Date.UTC(2026, 0, 1);
  const app = await startApp(t, { agents: { a: { prompt: "P" } } }, { now: () => (now += 1000) });
  await app.open({ brief: "0", tags: { env: "prod", url: "a:b" } });
  await app.open({ brief: "1", agent: "a", tags: { env: "test" } });
  const third = await app.read(await app.open({ brief: "2", session: "s", subject: "ada" }));
  const found = async (query) =>
    (await app.ok("GET", `/turns?${query}`)).items.map(({ preview }) => preview).join("");
  const expected = {
    "app=default": "210",
    "app=other": "",
    "agent=a": "1",
    "session=s": "2",
    "subject=ada": "2",
    "tag=env": "10",
    "tag=env:prod&tag=url:a:b": "0",
    [`since=${third.createdAt}`]: "2",
    [`until=${third.createdAt}`]: "10",
  };
  for (const [query, previews] of Object.entries(expected)) t.equal(await found(query), previews, query);

  const { nextCursor } = await app.ok("GET", "/turns?limit=2");
  await app.open({ brief: "3" });
  t.match(await app.ok("GET", `/turns?limit=2&cursor=${nextCursor}`), {
    items: [{ preview: "0" }],
    nextCursor: null,
  });
});
