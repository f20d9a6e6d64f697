import t from "tap";
import { assistant, inTurn, startGateway, user } from "./set-up.js";

t.test("recognises a repeated history, for its subject alone", async (t) => {
  const { chat, calls, runtime, read } = await startGateway(t, inTurn({ text: "Hello." }));
  const kept = [];
  const of = runtime.caches.of.bind(runtime.caches);
  runtime.caches.of = (kind, owner) => {
    const cache = of(kind, owner);
    const set = (key, value, bytes) => (kept.push(value.messages[0]), cache.set(key, value, bytes));
    return kind === "history" ? { get: (key) => cache.get(key), set } : cache;
  };

  const start = [user("A long story. ".repeat(1500)), assistant("I see."), user("Go on.")];
  await chat(start, { "mullion-subject": "ada" });
  const later = [...start, assistant("Hello."), user("And then?")];
  const { turn } = await chat(later, { "mullion-subject": "ada" });
  await chat(later, { "mullion-subject": "bob" });

  t.strictSame(
    kept.map((first) => first === kept[0]),
    [true, true, false],
  );
  t.strictSame((await read(turn)).request.messages.slice(1), later);
  t.equal(calls.length, 3);
});
