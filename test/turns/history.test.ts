import t from "tap";
import { trueCount } from "../support/oracle.js";
import {
  assistant,
  call,
  calling,
  chat,
  codesOf,
  limit,
  result,
  sectionOf,
  startApp,
  user,
  words,
} from "../support/turns.js";

const asMessages = { conversation: "messages" };

t.test("keeps or drops a call and its result together", async (t) => {
  const app = await startApp(t);
  const reasoning = {
    provider: "openai-responses",
    blocks: [{ type: "reasoning", id: "rs_1", summary: [] }],
  };
  const history = [
    user("go"),
    { ...calling(call("c", "save", words(2000))), reasoning },
    result("c", "ok"),
    assistant("done"),
  ];
  const turn = await app.dry({ ...asMessages, history: [...history, ...chat(1)], budget: limit(500) });
  t.strictSame(turn.history, chat(1));
  t.strictSame(turn.receipt.history, {
    kept: 2,
    dropped: 4,
    droppedRange: { fromSeq: 1, throughSeq: 4 },
    reason: "window-limit",
  });
  const roomy = await app.dry({ ...asMessages, history });
  t.strictSame(roomy.history, history);
  t.ok(roomy.receipt.spend.history > 2000, "arguments are counted");
});

t.test("loses nothing when all fits", async (t) => {
  const history = [assistant("Welcome."), user("go"), calling(call("c")), result("c", "")];
  const turn = await (await startApp(t)).dry({ ...asMessages, history });
  t.strictSame(
    [turn.history, turn.receipt.history, turn.receipt.repairs],
    [history, { kept: 4, dropped: 0 }, []],
  );
});

t.test("never opens memoryWindow in the middle of an exchange", async (t) => {
  const app = await startApp(t, { defaults: { memoryWindow: 4 } });
  const history = [
    user("1"),
    calling(call("c")),
    result("c", "r"),
    assistant("2"),
    user("3"),
    assistant("4"),
  ];
  const turn = await app.dry({ ...asMessages, history });
  t.strictSame(turn.history, history.slice(4));
  t.match(turn.receipt.history, { kept: 2, dropped: 4, reason: "memory-window" });
  t.match(sectionOf(await app.dry({ history }), "conversation"), { fit: "cut", reason: "memory-window" });
  t.match(sectionOf(await app.dry({ history, memoryWindow: 0 }), "conversation"), {
    fit: "dropped",
    usedTokens: 0,
  });
});

t.test("stops at the first exchange that does not fit, and leaves no gap", async (t) => {
  const history = [user("small"), user(words(900)), user("last")];
  const turn = await (await startApp(t)).dry({ ...asMessages, history, budget: limit(400) });
  t.strictSame(turn.history, [user("last")]);
});

t.test("answers an interrupted call in the window, and leaves the store alone", async (t) => {
  const app = await startApp(t);
  const stored = [user("refund me"), calling(call("c", "refund"))];
  await app.append("s", stored);
  const turn = await app.open({ ...asMessages, session: "s", brief: "hello?" });
  t.match(turn.history[2], { role: "tool", toolCallId: "c", content: /^Outcome unknown/ });
  t.match(turn.receipt, {
    warnings: [{ code: "call-interrupted" }],
    repairs: [{ code: "call-interrupted", seq: 2 }],
  });
  t.strictSame(await app.stored("s"), stored);
});

t.test("pairs repeated ids by position, and renames them the same way every time", async (t) => {
  const app = await startApp(t);
  const exchange = (n) => [user(`q${n}`), calling(call("call_0")), result("call_0", `r${n}`)];
  const ids = ({ history }) =>
    history.flatMap((m) => m.toolCalls?.[0].id ?? (m.toolCallId ? `${m.toolCallId}=${m.content}` : []));
  const two = await app.dry({ ...asMessages, history: [1, 2].flatMap(exchange) });
  t.strictSame(ids(two), ["call_0", "call_0=r1", "call_0_5", "call_0_5=r2"]);
  t.match(two.receipt.repairs, [{ code: "call-id-repeated", seq: 5, from: "call_0", to: "call_0_5" }]);
  t.strictSame(
    (await app.dry({ ...asMessages, history: [1, 2, 3].flatMap(exchange) })).history.slice(0, 6),
    two.history,
  );

  const clash = [
    user("q"),
    calling(call("a"), call("a"), call("a_2")),
    result("a", "1"),
    result("a", "2"),
    result("a_2", "3"),
  ];
  const { history } = await app.dry({ ...asMessages, history: clash });
  t.strictSame(
    history.slice(2).map(({ toolCallId, content }) => [toolCallId, content]),
    [
      ["a", "1"],
      ["a_2", "2"],
      ["a_2_2", "3"],
    ],
  );
});

t.test("puts results together in call order, and leaves out a stray one", async (t) => {
  const calls = calling(call("c1"), call("c2"));
  const history = [
    user("go"),
    calls,
    result("c2", "two"),
    assistant("wait"),
    result("c1", "one"),
    result("c9", "stray"),
  ];
  const turn = await (await startApp(t)).dry({ ...asMessages, history });
  t.strictSame(turn.history, [
    user("go"),
    calls,
    result("c1", "one"),
    result("c2", "two"),
    assistant("wait"),
  ]);
  t.strictSame(
    turn.receipt.repairs.map(({ code, seq }) => [code, seq]),
    [
      ["result-stray", 6],
      ["result-moved", 5],
    ],
  );
});

t.test("counts special-token text as text", async (t) => {
  const brief = "what is <|endoftext|>?";
  t.equal(sectionOf(await (await startApp(t)).dry({ brief }), "user").usedTokens, trueCount(brief));
});

t.test("orders messages by sequence when the clock stands still", async (t) => {
  const app = await startApp(t, {}, { now: () => 1_000_000 });
  const messages = [user("go"), calling(call("c")), result("c", "r"), assistant("done")];
  for (const message of messages) {
    await app.append("s", [message]);
    await app.dry({ session: "s" });
  }
  t.strictSame((await app.dry({ ...asMessages, session: "s" })).history, messages);
});

t.test("makes the same window of a stored and a held conversation", async (t) => {
  const app = await startApp(t, { tools: { lookup: { description: "L", view: "{{ value.n }}" } } });
  // The views shrink the results far below their stored size, so the first read falls short.
  const history = Array.from({ length: 60 }, (_, n) => [
    user(`q${n}`),
    calling(call(`c${n % 7}`)),
    result(`c${n % 7}`, JSON.stringify({ n, padding: words(400) })),
    assistant(words(n)),
  ]).flat();
  await app.append("s", history);
  for (const settings of [
    {},
    asMessages,
    { format: "anthropic", model: "claude-sonnet-4-5" },
    { memoryWindow: 9 },
    { layout: "cache" },
  ]) {
    for (const tokens of [300, 1500, 9000]) {
      app.runtime.caches.forget();
      const request = { ...settings, session: "s", budget: limit(tokens) };
      const { id: _stored, ...stored } = await app.dry(request);
      const { id: _held, ...held } = await app.dry({ ...request, history });
      t.strictSame(stored, held, JSON.stringify([settings, tokens]));
    }
  }
});

t.test("never takes one held exchange for another that is nearly the same", async (t) => {
  const app = await startApp(t);
  const image = (url) => [{ kind: "image", url }];
  const middles = [
    [calling(call("c", "a", "{}")), result("c", "1")],
    [calling(call("c", "a", "{}")), result("c", "2")],
    [calling(call("c", "b", "{}")), result("c", "2")],
    [calling(call("c", "b", "[]")), result("c", "2")],
    [calling(call("c", "b", "[]")), { ...result("c", "2"), isError: true }],
    [calling(call("c", "b", "[]")), { ...result("c", "2"), name: "b" }],
    [calling(call("c", "b", "[]")), { ...result("c", "2"), attachments: image("https://example.com/1") }],
    [calling(call("c", "b", "[]")), { ...result("c", "2"), attachments: image("https://example.com/2") }],
    [{ ...calling(call("c", "b", "[]")), reasoning: { provider: "x" } }, result("c", "2")],
    [calling(call("c", "b", "[]")), result("c", "2")],
  ];
  for (const middle of middles) {
    const history = [user("q"), ...middle, assistant("a")];
    const recorded = await app.read(await app.open({ ...asMessages, history }));
    t.strictSame([recorded.history, recorded.input.history], [history, history]);
  }
});

t.test("lets a summary stand in for the messages that it covers", async (t) => {
  const app = await startApp(t);
  const history = chat(30, 40);
  await app.append("s", history);
  const request = { ...asMessages, session: "s", budget: limit(600) };
  const { droppedRange } = (await app.dry(request)).receipt.history;
  t.equal(droppedRange.fromSeq, 1);

  await app.ok("PUT", "/apps/default/sessions/s/summary", { text: "Earlier.", throughSeq: 11 });
  t.match((await app.dry(request)).receipt.history, { summarised: 11, droppedRange: { fromSeq: 12 } });
  const roomy = await app.dry({ ...asMessages, session: "s" });
  t.strictSame(roomy.history, history.slice(10), "an exchange that it covers in part stays whole");
  t.strictSame(roomy.receipt.history, { kept: 50, dropped: 0, summarised: 10 });
  t.match(roomy.system, /Earlier\.$/);
});

t.test("holds a session to the subject, or none, that first used it", async (t) => {
  const app = await startApp(t);
  await app.open({ session: "hers", subject: "ada" });
  await app.open({ session: "nobodys" });
  for (const request of [
    { session: "hers", subject: "bob" },
    { session: "hers" },
    { session: "hers", history: [] },
    { session: "nobodys", subject: "ada" },
  ]) {
    const refusal = await app.refuse(request);
    t.match(refusal, { status: 409, defect: "conflict" });
    t.notMatch(refusal.detail, "ada");
  }
  const racing = await Promise.all(
    ["a", "b", "c"].map((subject) => app.post("/turns", { brief: "x", session: "new", subject })),
  );
  t.strictSame(racing.map(({ status }) => status).sort(), [201, 409, 409]);
});

t.test("reads OpenAI chat messages as history", async (t) => {
  const messages = [
    { role: "user", content: [{ type: "text", text: "go" }] },
    {
      role: "assistant",
      content: null,
      tool_calls: [{ id: "c", type: "function", function: { name: "lookup", arguments: "{broken" } }],
    },
  ];
  const app = await startApp(t);
  const turn = await app.open({
    ...asMessages,
    providerHistory: { format: "openai-chat", messages },
    history: [result("c", "r")],
  });
  t.strictSame(turn.history, [user("go"), calling(call("c", "lookup", "{broken")), result("c", "r")]);
  t.strictSame((await app.read(turn)).input.providerHistory.messages, messages);
  t.match(await app.refuse({ history: [{ ...user("x"), toolCalls: [call("c")] }] }), {
    status: 400,
    issues: [{ path: "/history/0/toolCalls" }],
  });
});

t.test("says so when a transcript cannot hold an attachment", async (t) => {
  const history = [{ ...user("see"), attachments: [{ kind: "image", url: "https://example.com/a.png" }] }];
  const turn = await (await startApp(t)).dry({ history });
  t.match(turn.system, "user attached: [image, not shown]");
  t.strictSame(codesOf(turn.receipt.warnings), ["attachment-omitted"]);
});
