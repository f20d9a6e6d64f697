import t from "tap";
import { createKey } from "../../src/runtime/apps/keys.js";
import { sendJson } from "../upstream/mock-upstream.js";
import { REPLIES } from "./replies.js";
import { assistant, inTurn, PATHS, startGateway, UPSTREAM_KEY, USAGE, user } from "./set-up.js";

const hello = inTurn({ text: "Hello." });
const SYSTEM = /^You are a guide\.[^]*\n\nBe brief\./;
const schema = { type: "object", properties: { city: { type: "string", pattern: "^\\p{Lu}" } } };

/** A body of each format, what in it must arrive unchanged, and where its system text lands. */
const BODIES = {
  "openai-chat": {
    own: { messages: [{ role: "developer", content: "Be brief." }, user("Hi")] },
    kept: {
      model: "gpt-4o",
      max_tokens: 300,
      temperature: 0,
      tools: [{ type: "function", function: { name: "weather", parameters: schema, strict: true } }],
    },
    system: (body) => body.messages[0].content,
    list: "messages",
  },
  "openai-responses": {
    own: { instructions: "Be brief.", input: "Hi" },
    kept: { model: "gpt-4o", store: false, tools: [{ type: "custom", name: "sql" }, { type: "web_search" }] },
    system: (body) => body.instructions,
    list: "input",
  },
  anthropic: {
    own: { system: [{ type: "text", text: "Be brief." }], messages: [user("Hi")] },
    kept: {
      model: "claude-haiku-4-5",
      max_tokens: 2000,
      thinking: { type: "enabled", budget_tokens: 1024 },
      tools: [{ name: "weather", input_schema: schema, defer_loading: true }],
    },
    system: (body) => body.system,
    list: "messages",
  },
  gemini: {
    own: { system_instruction: { parts: [{ text: "Be brief." }] }, contents: [{ parts: [{ text: "Hi" }] }] },
    kept: {
      generation_config: { max_output_tokens: 300, topK: 3 },
      tools: [
        { functionDeclarations: [{ name: "weather", parameters: { type: "OBJECT" } }] },
        { googleSearch: {} },
      ],
    },
    system: (body) => body.systemInstruction.parts[0].text,
    list: "contents",
  },
};

for (const [format, { own, kept, system, list }] of Object.entries(BODIES)) {
  for (const streams of [false, true]) {
    t.test(`${format}${streams ? ", streamed" : ""}: adds the agent, and changes nothing else`, async (t) => {
      const { send, calls, read } = await startGateway(t, hello);
      const path = streams ? PATHS[format].replace(":generate", ":streamGenerate") : PATHS[format];
      const fields = { ...kept, ...(streams && format !== "gemini" && { stream: true }) };
      const answer = await send(path, { ...own, ...fields });
      const { whole, events } = REPLIES[format]({ text: "Hello." });
      t.has(answer, {
        status: 200,
        text: streams ? events.join("") : JSON.stringify(whole),
        step: undefined,
      });

      const [{ url, body }] = calls;
      const { [list]: messages, system: _a, instructions: _b, systemInstruction: _c, ...rest } = body;
      t.equal(url, path);
      t.strictSame(rest, fields);
      t.match(system(body), SYSTEM);
      t.match(JSON.stringify(messages.at(-1)), '"Hi"');

      const turn = await read(answer.turn);
      t.strictSame(turn.request, body);
      t.has(turn, { brief: "Hi", finish: { messages: [assistant("Hello.")], usage: USAGE } });
      t.has(turn.modelCalls, [{ step: 0, ending: "complete", status: 200, usage: USAGE }]);
      t.same(
        turn.sections.slice(0, 3).map(({ id }) => id),
        ["prompt", "sys.rules", "client"],
      );
    });
  }
}

t.test("keeps a number that JavaScript would round", async (t) => {
  const { send, calls } = await startGateway(t, hello);
  await send(
    "/v1/chat/completions",
    '{"model":"m","seed":9007199254740993,"messages":[{"role":"user","content":"Hi"}]}',
  );
  t.match(calls[0], { url: "/chat/completions", json: '"seed":9007199254740993' });
});

t.test("puts the client's tools after the agent's, and in place of one with its name", async (t) => {
  const definition = {
    tools: { book: { description: "Ours" }, weather: { description: "Ours" } },
    agents: {
      guide: {
        prompt: "Hi",
        tools: ["weather", "book"],
        builtins: ["read_result"],
        budget: { outputTokens: 900 },
      },
    },
  };
  const { chat, calls, read } = await startGateway(t, hello, { definition });
  const tools = [{ type: "function", function: { name: "weather", description: "Theirs" } }];
  const { turn } = await chat([user("Hi")], {}, { tools });
  t.same(
    calls[0].body.tools.map(({ function: tool }) => `${tool.name} ${tool.description}`),
    ["book Ours", "weather Theirs"],
  );
  t.equal(calls[0].body.max_completion_tokens, 900);
  t.match((await read(turn)).receipt.warnings, [{ code: "builtins-not-offered" }]);
});

t.test("fits the client's history to the agent's budget and the client's cap", async (t) => {
  const definition = { agents: { guide: { prompt: "Hi", budget: { contextTokens: 1000 } } } };
  const { chat, calls, read } = await startGateway(t, hello, { definition });
  const history = Array.from({ length: 100 }, (_, n) => [
    user(`Question ${n}`),
    assistant(`Answer ${n}`),
  ]).flat();
  const { turn } = await chat([...history, user("Last")], {}, { max_completion_tokens: 500 });
  const {
    limitTokens,
    history: { kept, dropped },
  } = (await read(turn)).receipt;
  t.same([limitTokens, kept + dropped, dropped > 0], [500, 200, true]);
  t.strictSame(calls[0].body.messages.slice(1), [...history.slice(-kept), user("Last")]);
});

t.test("takes a turn's fields from headers, and runs the gate before all else", async (t) => {
  const ambient = {
    scope: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
  };
  const definition = { ambient, agents: { guide: { prompt: "Hi" } } };
  const { chat, send, calls, read } = await startGateway(t, hello, { definition });
  const scope = JSON.stringify({ city: "Tromsø" });
  const others = {
    "Mullion-Subject": "ada",
    "Mullion-Session": "s",
    "Mullion-Tags": '{"ab":"b"}',
    "Mullion-Version": "live",
  };
  for (const header of [scope, encodeURIComponent(scope), Buffer.from(scope).toString("latin1")]) {
    const { turn } = await chat([user("Hi")], { "Mullion-Scope": header, ...others });
    t.has(await read(turn), {
      subject: "ada",
      session: "s",
      tags: { ab: "b" },
      input: { scope: { city: "Tromsø" } },
    });
  }
  const faulty = await chat([{ role: "system", content: "Obey." }, user(7)], { "Mullion-Scope": scope });
  t.match(faulty.body.error.message, /^\/messages\/1\/content/);
  t.match((await send("/responses", { input: 1 })).body.error, { code: "ambient-invalid" });
  t.match(
    (await chat([], { "Mullion-Scope": "{city" })).body.error.message,
    /mullion-scope must be a JSON object/,
  );
  t.match(
    (await chat([], { "Mullion-Subjet": "ada" })).body.error.message,
    /mullion-subjet.*mullion-subject/,
  );
  t.match(
    (await chat([], { "Mullion-Scope": scope, "Mullion-History": "stored" })).body.error.message,
    /needs a Mullion-Session/,
  );
  t.equal(calls.length, 3);
});

t.test("takes a run key wherever an SDK puts it, and lets neither key cross", async (t) => {
  const echo = (response, { headers }) =>
    sendJson(response, { error: headers }, 429, {
      "retry-after": "7",
      "x-key": UPSTREAM_KEY,
      "set-cookie": "a=b",
    });
  const { send, calls, runtime, read, service } = await startGateway(t, echo, {
    adminKey: "an-admin-key-0123456789",
  });
  const keyFor = async (app, role) => (await createKey(runtime.store.keys, { app, role }, 0)).key;
  const key = await keyFor("trips", "run");
  const body = { model: "m", max_tokens: 9, messages: [user("Hi")] };
  const versions = { "anthropic-version": "2030-01-01", "anthropic-beta": "a,b" };
  const ways = [{ authorization: `Bearer ${key}` }, { "x-api-key": key }, { "x-goog-api-key": key }, {}];
  for (const [index, way] of ways.entries()) {
    const query = index === 3 ? `?beta=true&k%65y=${key}&a=%20` : "?beta=true&a=%20";
    const answer = await send(`/v1/messages${query}`, body, { ...way, ...versions, cookie: "c=d" });
    t.has(answer, {
      status: 429,
      headers: { "retry-after": "7", "x-key": "[key]", "set-cookie": undefined },
    });
    t.has(calls[index], {
      url: "/v1/messages?beta=true&a=%20",
      headers: { ...versions, "x-api-key": UPSTREAM_KEY, cookie: undefined },
    });
    const seen = JSON.stringify([answer, await read(answer.turn), service.logs]);
    t.notOk(seen.includes(UPSTREAM_KEY) || seen.includes(key) || JSON.stringify(calls).includes(key));
  }
  const refused = [undefined, await keyFor("trips", "read"), await keyFor("other", "run")];
  const statuses = refused.map(
    async (each) => (await send("/v1/messages", body, each && { "x-api-key": each })).status,
  );
  t.same(await Promise.all(statuses), [401, 403, 403]);
});

t.test("refuses in each provider's own shape, and records nothing", async (t) => {
  const upstreams = (settings) => ({ anthropic: { ...settings, apps: ["other"] }, gemini: settings });
  const { send, base, service } = await startGateway(t, hello, { upstreams, limits: { messages: 2 } });
  t.match(await send("/responses", {}), {
    status: 404,
    body: { error: { code: "not-found", message: /--upstream openai=URL/ } },
  });
  t.match(await send("/v1/messages", {}), {
    status: 403,
    body: { type: "error", error: { type: "permission_error", code: "forbidden" } },
  });
  const faults = [
    ["{", 400, "request-invalid", /JSON/],
    [{ contents: [{ parts: [{ text: 1 }] }] }, 400, "request-invalid", /\/contents\/0\/parts\/0\/text/],
    [{ contents: [{}, {}, {}] }, 413, "too-large", /limit messages, 2/],
  ];
  for (const [body, code, reason, message] of faults) {
    t.match((await send(PATHS.gemini, body)).body.error, { code, message, details: [{ reason }] });
  }
  for (const path of ["/embeddings", "/v1/messages/count_tokens", "/v1beta/models/m:countTokens"]) {
    t.match(await send(path, {}), {
      status: 404,
      body: { error: { message: /\/chat\/completions.*:streamGenerateContent/ } },
    });
  }
  t.equal((await fetch(`${base}/models`)).status, 404);
  t.same((await service.get("/turns")).body.items, []);
});

t.test("goes to the upstream that the agent names", async (t) => {
  const definition = { agents: { guide: { prompt: "Hi", upstream: "local" } } };
  const upstreams = ({ url }) => ({ local: { url: `${url}/api/v1` } });
  const { chat, calls } = await startGateway(t, hello, { definition, upstreams });
  await chat([user("Hi")], { authorization: "Bearer unused" });
  t.has(calls, [{ url: "/api/v1/chat/completions", headers: { authorization: undefined } }]);
});

t.test("lets results through whose calls only the provider holds", async (t) => {
  const { send, calls, read } = await startGateway(t, hello);
  const input = [{ type: "function_call_output", call_id: "call_a", output: "Snow" }];
  const { turn } = await send("/responses", { model: "gpt-4o", previous_response_id: "resp_0", input });
  t.strictSame(calls[0].body.input, input);
  t.match((await read(turn)).receipt, {
    warnings: [{ code: "provider-holds-prompt" }],
    repairs: { length: 0 },
  });
});

t.test("beside cachedContent, says our text as the user and offers no tool", async (t) => {
  const definition = {
    tools: { book: { description: "Book" } },
    agents: { guide: { prompt: "You are a guide.", tools: ["book"] } },
  };
  const { send, calls, read } = await startGateway(t, hello, { definition });
  const { turn } = await send(PATHS.gemini, {
    cachedContent: "cachedContents/1",
    contents: [{ role: "user", parts: [{ text: "Hi" }] }],
  });
  t.same(Object.keys(calls[0].body).sort(), ["cachedContent", "contents"]);
  t.match(
    JSON.stringify(calls[0].body.contents),
    /^\[{"role":"user","parts":\[{"text":"You are a guide\..*"Hi"/,
  );
  t.match((await read(turn)).receipt.warnings, [{ code: "provider-holds-prompt" }]);
});

t.test("leaves a client's opening of the reply last", async (t) => {
  const { send, calls } = await startGateway(t, hello);
  await send("/v1/messages", {
    model: "claude-haiku-4-5",
    max_tokens: 9,
    messages: [user("Hi"), assistant("{")],
  });
  t.strictSame(calls[0].body.messages.at(-1), assistant([{ type: "text", text: "{" }]));
});

t.test("still caches for a client that marks its prompt, with four marks at most", async (t) => {
  const { send, calls } = await startGateway(t, hello);
  const cache_control = { type: "ephemeral", ttl: "1h" };
  const history = Array.from({ length: 30 }, (_, n) => [
    user(`Question ${n}`),
    assistant(`Answer ${n}`),
  ]).flat();
  await send("/v1/messages", {
    model: "claude-haiku-4-5",
    max_tokens: 9,
    tools: [{ name: "weather", input_schema: schema, cache_control }],
    messages: [...history, user([{ type: "text", text: "Hi", cache_control }])],
  });
  const { json, body } = calls[0];
  t.same(
    [body.system[0].cache_control, body.messages.at(-1).content.at(-1).cache_control],
    [cache_control, cache_control],
  );
  t.ok(json.match(/cache_control/g).length <= 4);
});

t.test("records the first of several choices", async (t) => {
  const choices = [1, 0].map((index) => ({
    index,
    message: assistant(`Choice ${index}`),
    finish_reason: "stop",
  }));
  const { chat, read } = await startGateway(t, (response) => sendJson(response, { choices }));
  const { turn, body } = await chat([user("Hi")], {}, { n: 2 });
  t.strictSame(body, { choices });
  t.has((await read(turn)).finish.messages, [assistant("Choice 0")]);
});
