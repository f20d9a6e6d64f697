import Sqlite from "better-sqlite3";
import t from "tap";
import { copyStore } from "../../src/store/index.ts";
import { deflate, inflate } from "../../src/store/sqlite/deflate.ts";
import { assistant, call, calling, chat, result, startApp, words } from "../support/turns.ts";
import { newFile } from "./fixtures.ts";

async function startOnFile(t, file = newFile()) {
  const app = await startApp(t, { defaults: { format: "openai-chat", model: "gpt-4o" } }, { db: file });
  const handle = new Sqlite(file, { readonly: true });
  t.teardown(() => handle.close());
  const ask = (query) => handle.prepare(query).pluck().get();
  return {
    ...app,
    file,
    ask,
    pieceBytes: () => ask("select total(octet_length(json)) from pieces where shelf not like 'app %'"),
  };
}

t.test("a text that this format deflated can always be read", async (t) => {
  const text =
    '{"role":"assistant","content":null,"tool_calls":[{"id":"call_"}],"receipt":{"sections":[["prompt",]]},"usage":null}';
  t.equal(inflate(Buffer.from("o6zBUktMXgZFPbKdI8NKAA==", "base64")), text.repeat(3));
  t.equal(deflate(text), text, "a short one stays text");
});

t.test("what a turn adds is deflated, and reads back the same, also from a copy", async (t) => {
  const app = await startOnFile(t);
  const odd = `${words(200)} \0 \ud800 \u0001 😀`;
  const turn = await app.open({ session: "s", brief: odd });
  const step = await app.step(turn, [calling(call("c")), result("c", odd)]);
  await app.step(turn, [calling(call("d")), result("d", `${words(100)} é😀"`)]);
  app.runtime.caches.forget();
  await app.finish(turn, [assistant(odd)]);
  await app.finish(await app.open({ session: "s", afterSeq: 0 }), [assistant(odd)]);
  for (const [table, column] of Object.entries({
    turns: "record",
    steps: "record",
    pieces: "json",
    messages: "json",
    replaced_messages: "json",
  }))
    t.ok(app.ask(`select count(*) from ${table} where typeof(${column}) = 'blob'`), table);
  t.equal(app.ask("pragma integrity_check"), "ok");

  const copy = newFile();
  await copyStore(app.file, copy);
  for (const reader of [app, await startOnFile(t, copy)]) {
    const read = await reader.read(turn);
    t.strictSame(
      [read.brief, read.steps[0].request, read.finish.messages],
      [odd, step.request, [assistant(odd)]],
    );
    t.strictSame(
      read.steps.map(({ input }) => input.messages[1].content),
      [odd, `${words(100)} é😀"`],
    );
    t.equal((await reader.stored("s"))[1].content, odd);
  }
});

t.test("turns that go on from a held history store it once, for their subject alone", async (t) => {
  const app = await startOnFile(t);
  const history = chat(105, 100);
  const turns = [];
  async function bytesFor(exchanges, subject = "ada") {
    const before = app.pieceBytes();
    turns.push(await app.open({ subject, history: history.slice(0, 2 * exchanges) }));
    return app.pieceBytes() - before;
  }
  const first = await bytesFor(100);
  await bytesFor(101);
  for (const exchanges of [102, 102, 104]) t.ok((await bytesFor(exchanges)) < first / 100);
  t.ok((await bytesFor(105, "bob")) >= first);
  await app.delete("/apps/default/subjects/bob");
  turns.pop();

  await app.delete(`/turns/${turns.pop().id}`);
  await bytesFor(105);
  await app.step(turns[2], [calling(call("c")), result("c", words(300))]);
  for (const turn of turns) {
    const read = await app.read(turn);
    t.strictSame([read.request, read.session], [turn.request, undefined]);
    await app.delete(`/turns/${turn.id}`);
  }
  t.equal(app.pieceBytes(), 0);
});

t.test("the steps of a turn with no session do not store its loop again", async (t) => {
  const app = await startOnFile(t);
  const turn = await app.open({});
  for (let n = 0; n < 40; n++)
    await app.step(turn, [calling(call(`c${n}`)), result(`c${n}`, `${n} ${words(100)}`)]);
  t.ok(app.pieceBytes() < 40 * 300, `${app.pieceBytes()} bytes`);
});
