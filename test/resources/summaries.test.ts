import t from "tap";
import { startJobs } from "../../src/runtime/background/jobs.js";
import { startRuntime } from "../../src/runtime/runtime.js";
import { summaryJob } from "../../src/runtime/summaries/job.js";
import { openStore } from "../../src/store/index.js";
import { assistant, call, calling, chat, limit, result, startApp, user, words } from "../support/turns.js";
import { mockUpstream, sendJson } from "../upstream/mock-upstream.js";
import { until } from "./fixture.js";

const SESSION = "/apps/default/sessions/s";
const MODEL = { format: "openai-chat", model: "gpt-4o" };
const questionsIn = (body) => [...JSON.stringify(body).matchAll(/question (\d+)/g)].map(([, n]) => Number(n));
const range = (from, end) => Array.from({ length: end - from }, (_, n) => from + n);

const GUARDED = {
  ambient: { scope: { type: "object", required: ["name"] }, sections: [{ id: "who", text: "APP TEXT" }] },
  tools: { lookup: { view: "{{ value.shown }}" } },
  workspace: { identity: "APP TEXT", memory: "APP TEXT" },
  defaults: { memoryWindow: 4, layout: "cache" },
};

async function startAsking(t, definition) {
  const app = await startApp(t, definition);
  const ask = (more) => app.post(`${SESSION}/summary/requests`, { ...MODEL, ...more });
  const put = ({ throughSeq, basedOn }, text = "The gist.") =>
    app.put(`${SESSION}/summary`, { text, throughSeq, basedOn });
  return { ...app, ask, put };
}

t.test("the request covers what the latest turn dropped, after the summary so far", async (t) => {
  const app = await startAsking(t);
  await app.append("s", chat(10));
  t.match((await app.ask()).body, { status: 400, detail: /dropped no message/ });
  await app.open({ session: "s", memoryWindow: 12 });
  const first = (await app.ask()).body;
  t.strictSame([first.throughSeq, questionsIn(first.request)], [8, range(0, 4)]);
  t.strictSame((await app.put(first)).body, { text: "The gist.", throughSeq: 8 });

  for (const [format, model] of Object.entries({
    anthropic: "claude-haiku-4-5",
    gemini: "gemini-2.5-flash",
    bedrock: "amazon.nova-lite-v1:0",
    "openai-responses": "gpt-5",
  })) {
    const { request, throughSeq } = (
      await app.ask({ format, model, throughSeq: 12, prompt: "Keep the numbers." })
    ).body;
    t.strictSame([throughSeq, questionsIn(request)], [12, [4, 5]], format);
    t.match(JSON.stringify(request), /The gist\..*Keep the numbers\./s);
  }
  t.match((await app.ask({ throughSeq: 8 })).body, { status: 400, detail: /already reaches/ });
  t.match((await app.ask({ throughSeq: 21 })).body, { status: 400, detail: /ends at seq 20/ });
  t.equal((await app.ok("GET", "/turns")).items.length, 1, "nothing is recorded");
});

t.test("requests that each reach as far as fits cover every message once", async (t) => {
  const app = await startAsking(t);
  await app.append("s", [...chat(30, 50), user("A long one"), assistant(words(5000))]);
  const covered = [];
  for (let reached = 0; reached < 62;) {
    const { body } = await app.ask({ throughSeq: 62, budget: limit(900) });
    const questions = questionsIn(body.request);
    if (body.throughSeq < 60)
      t.ok(questions.length >= 8 && questions.length <= 14, `${questions.length} fit`);
    covered.push(...questions);
    reached = (await app.put(body)).body.throughSeq;
  }
  t.strictSame(covered, range(0, 30));

  await app.append("s", chat(1));
  await app.put({ throughSeq: 62 }, words(2000));
  t.equal((await app.ask({ throughSeq: 64, budget: limit(900) })).body.defect, "window-overflow");
});

t.test("a request has results through their views, and nothing else of the app or the subject", async (t) => {
  const app = await startAsking(t, GUARDED);
  await app.ok("POST", "/apps/default/subjects/ada/memory", { text: "APP TEXT" });
  const looked = [user("Look"), calling(call("c")), result("c", '{"shown":"SHOWN","hidden":"HIDDEN"}')];
  await app.append("s", [...looked, ...chat(5)], "ada");
  await app.put({ throughSeq: 2 });
  const { text, body } = await app.ask({ throughSeq: 13 });
  t.equal(body.throughSeq, 13);
  t.match(text, "SHOWN");
  t.notMatch(text, /HIDDEN|APP TEXT/);
});

t.test("basedOn is a conflict only where the summary or a covered message has changed", async (t) => {
  const edit = (afterSeq) => async (app) =>
    app.finish(await app.open({ session: "s", afterSeq }), chat(3).slice(1));
  const changes = [
    [200, "an append", (app) => app.append("s", chat(1))],
    [200, "an edit after it", edit(4)],
    [409, "an edit in it", edit(2)],
    [409, "another summary", (app) => app.put({ throughSeq: 2 })],
    [409, "a deletion", (app) => app.delete(SESSION)],
    [409, "the same session made again", (app) => app.delete(SESSION).then(() => app.append("s", chat(4)))],
  ];
  const app = await startAsking(t);
  for (const [status, name, change] of changes) {
    await app.delete(SESSION);
    await app.append("s", chat(4));
    const { body } = await app.ask({ throughSeq: 4 });
    await change(app);
    t.equal((await app.put(body)).status, status, name);
  }
  t.equal((await app.put({ throughSeq: 2, basedOn: "nonsense" })).status, 409);
});

const completion = (content) => ({
  object: "chat.completion",
  choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }],
});

async function startSummarising(t, answer, settings = {}) {
  const upstream = await mockUpstream(
    t,
    answer ?? ((response, _, n) => sendJson(response, completion(`Gist ${n}.`))),
  );
  const [store, clock, errors, workers] = [await openStore(), { ahead: 0 }, [], []];
  const replica = () =>
    startRuntime({ store, upstreams: { small: { url: upstream.url } }, now: () => Date.now() + clock.ahead });
  const defaults = { summarise: { upstream: "small", ...MODEL }, budget: limit(1000), ...settings };
  const app = await startApp(t, { defaults }, { runtime: replica() });
  t.teardown(() => Promise.all(workers.map((worker) => worker.stop())).then(() => store.close()));
  return {
    ...app,
    upstream,
    clock,
    errors,
    work: () => workers.at(workers.push(startJobs(replica(), summaryJob, (error) => errors.push(error))) - 1),
    async runDue() {
      for (const job of await store.jobs.take("summary", 9, Date.now(), 1)) {
        await summaryJob.run(app.runtime, job, new AbortController().signal);
        await store.jobs.complete(job);
      }
    },
    async say(n, more) {
      const turn = await app.open({ session: "s", subject: "ada", brief: `question ${n}`, ...more });
      await app.finish(turn, [assistant(words(40))]);
      return turn;
    },
    summary: async () => (await app.get(`${SESSION}/summary`)).body.text,
  };
}

for (const settings of [
  {},
  { format: "messages" },
  { ...MODEL, layout: "cache" },
  { layout: "cache", memoryWindow: 12 },
]) {
  t.test(
    `with ${JSON.stringify(settings)}, no message leaves the window before a summary has it`,
    async (t) => {
      const app = await startSummarising(t, undefined, settings);
      const histories = [];
      for (let n = 0; n < 45; n++) {
        histories.push((await app.say(n)).receipt.history);
        await app.runDue();
      }
      t.strictSame(
        histories.filter(({ dropped }) => dropped > 0),
        [],
      );
      t.ok(histories.at(-1).summarised > 40);
      const { calls } = app.upstream;
      t.ok(calls.length <= (settings.memoryWindow ? 15 : 6), `${calls.length} calls`);
      const covered = calls.flatMap(({ body }) => questionsIn(body));
      t.strictSame(covered, range(0, covered.length), "each exchange is sent once");
      t.match(calls[1].json, "Gist 0.");
    },
  );
}

t.test("of two replicas one makes the call, which is a turn that goes with the session", async (t) => {
  const app = await startSummarising(t, undefined, { layout: "cache" });
  await app.append("s", chat(60), "ada");
  await app.say(60);
  const { updatedAt } = await app.ok("GET", SESSION);
  const workers = [app.work(), app.work()];
  await until(app.summary);
  await Promise.all(workers.map((worker) => worker.stop()));
  t.equal(app.upstream.calls.length, 1);
  t.equal((await app.ok("GET", SESSION)).updatedAt, updatedAt);

  const { items } = await app.ok("GET", "/turns?tag=mullion:summary");
  t.match(items, [{ session: "s", subject: "ada", finished: true }]);
  t.equal((await app.read(items[0])).requestJson, app.upstream.calls[0].json);
  t.ok((await app.say(61)).receipt.cache.reusedTokens > 300, "the session's own cache holds");
  t.has(await app.ok("POST", "/apps/default/replays", { version: "live" }), { total: 3, unchanged: 3 });
  await app.delete(SESSION);
  t.strictSame((await app.ok("GET", "/turns")).items, []);
});

t.test("the process that made a summary does not take its call for the session's last window", async (t) => {
  const app = await startSummarising(t, undefined, { layout: "cache" });
  await app.append("s", chat(60), "ada");
  await app.say(60);
  await app.runDue();
  t.equal(app.upstream.calls.length, 1);
  t.ok((await app.say(61)).receipt.cache.reusedTokens > 300);
});

t.test("a failure is shown in the next receipt, kept out of the log, and tried again", async (t) => {
  const answers = [[{ error: "QUOTED" }, 500], [completion(" ")], [completion("At last.")]];
  const app = await startSummarising(t, (response, _, n) => sendJson(response, ...answers[n]));
  const warning = async () =>
    (await app.dry({ session: "s", subject: "ada" })).receipt.warnings.find(
      ({ code }) => code === "summary-failed",
    );
  await app.append("s", chat(60), "ada");
  await app.say(60);
  app.work();
  for (const cause of [/answered 500.*QUOTED/, /holds no text/]) {
    await until(async () => cause.test((await warning())?.message));
    app.clock.ahead += 2000;
  }
  await until(async () => !(await warning()));
  t.equal(await app.summary(), "At last.");
  t.strictSame(
    app.errors.map(({ detail }) => detail),
    Array(2).fill("A summary job failed."),
  );
});

t.test("a call that stalls delays no turn, and a replica that stops hands its job on", async (t) => {
  const app = await startSummarising(
    t,
    (response, _, n) => n > 0 && sendJson(response, completion("Second.")),
  );
  await app.append("s", chat(60), "ada");
  await app.say(60);
  const first = app.work();
  await until(() => app.upstream.calls.length > 0);
  await app.say(61);
  await first.stop();
  app.work();
  await until(app.summary);
  t.strictSame([await app.summary(), app.errors], ["Second.", []]);
});

t.test("a subject that is erased during the call stays erased", async (t) => {
  const app = await startSummarising(t, async (response) => {
    await app.delete("/apps/default/subjects/ada");
    sendJson(response, completion("Too late."));
  });
  await app.append("s", chat(60), "ada");
  await app.say(60);
  await app.runDue();
  t.strictSame(await app.ok("GET", "/apps/default/subjects"), { items: [], nextCursor: null });
});

t.test("a model whose window is smaller than the usual answer can write a summary", async (t) => {
  const app = await startAsking(t, { models: { small: { contextTokens: 2048 } } });
  await app.append("s", chat(10));
  const { request, throughSeq } = (await app.ask({ model: "small", throughSeq: 20 })).body;
  t.strictSame([throughSeq, request.max_completion_tokens ?? request.max_tokens], [20, 512]);
});
