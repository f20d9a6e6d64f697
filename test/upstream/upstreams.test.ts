import { buffer } from "node:stream/consumers";
import { inspect } from "node:util";
import t from "tap";
import { readUpstreams } from "../../src/config/upstreams.js";
import { hideKey } from "../../src/upstream/hide-key.js";
import { ask, embed, Upstreams } from "../../src/upstream/index.js";
import { mockUpstream, sendJson } from "./mock-upstream.js";

const key = "sk-the-operators-own-key";
const question = { format: "openai-chat", model: "m", body: "{}", read: (reply) => reply.said.trim() };

async function reach(t, answer, path = "") {
  const mock = await mockUpstream(t, answer);
  const upstreams = new Upstreams({ main: { url: mock.url + path, key } });
  return { ...mock, upstreams, upstream: upstreams.find("main", "app") };
}

const FORMATS = [
  ["openai-chat", "/v1/", "/v1/chat/completions", { authorization: `Bearer ${key}` }],
  [
    "openai-responses",
    "/v1?api-version=2",
    "/v1/responses?api-version=2",
    { authorization: `Bearer ${key}` },
  ],
  ["anthropic", "", "/v1/messages", { "x-api-key": key, "anthropic-version": "2023-06-01" }],
  ["gemini", "", "/v1beta/models/a%2F..%2Fb:generateContent", { "x-goog-api-key": key }],
  ["bedrock", "", "/model/a%2F..%2Fb/converse", { authorization: `Bearer ${key}` }],
];

for (const [format, base, url, headers] of FORMATS) {
  t.test(`calls ${format} where its SDK would`, async (t) => {
    const { upstream, calls } = await reach(t, (response) => sendJson(response, { said: "Hi" }), base);
    t.equal(await ask(upstream, { ...question, format, model: "a/../b" }), "Hi");
    t.has(calls, [{ url, headers, json: "{}" }]);
  });
}

const FAULTS = [
  ["an error", (response) => response.writeHead(500).end(`bad ${key}`), /answered 500: bad \[key\]$/],
  [
    "a refused key",
    (response) => response.writeHead(401).end("sk-the"),
    /Check MULLION_UPSTREAM_KEY_MAIN\.$/,
  ],
  ["a redirect", (response) => response.writeHead(307, { location: "/else" }).end(), /answered 307/],
  ["nonsense", (response) => response.end(`<p>${key}`), /not a chat completion.* <p>\[key\]$/],
  ["another shape", (response) => response.end("[]"), /not a chat completion/],
  ["too much", (response) => response.write("x".repeat(2_000)), /over 1,000 bytes/, { replyBytes: 1_000 }],
  ["no reply", (response) => response.destroy(), /could not be reached \(UND_ERR_SOCKET\)/],
  ["half a reply", (response) => response.write("{", () => response.destroy()), /broke off/],
  ["silence", () => {}, /did not answer within 0.05 s/, { timeoutMs: 50 }],
];

for (const [what, answer, detail, bounds] of FAULTS) {
  t.test(`names the cause of ${what}, and neither the key nor the URL`, async (t) => {
    const { upstream, calls, url } = await reach(t, answer);
    const fault = await ask(upstream, { ...question, ...bounds }).catch((error) => error);
    t.match(fault, { defect: "model-unavailable", detail });
    for (const secret of [key, url]) t.notOk(inspect(fault, { depth: 9 }).includes(secret));
    t.ok(calls.length <= 1);
    await calls[0]?.closed;
  });
}

t.test("ends a call that its caller gives up", async (t) => {
  const caller = new AbortController();
  const { upstream, calls } = await reach(t, () => caller.abort(new Error("Enough.")));
  await t.rejects(ask(upstream, { ...question, signal: caller.signal }), { message: "Enough." });
  await calls[0].closed;
});

t.test("gives vectors in the order of their texts, or none", async (t) => {
  const vector = (index, ...embedding) => ({ index, embedding });
  const replies = [
    [vector(1, 3, 4), vector(0, 1, 2)],
    [vector(0, 1, 2)],
    [vector(0, 1, 2), vector(0, 3, 4)],
    [vector(0, 1, 2), vector(1, 3)],
    [vector(0, 1, 2), vector(1, 3, 1e300)],
  ];
  const { upstream, calls } = await reach(t, (response, _, at) => sendJson(response, { data: replies[at] }));
  t.strictSame(await embed(upstream, "e", ["a", "b"]), [Float32Array.of(1, 2), Float32Array.of(3, 4)]);
  t.has(calls[0], { url: "/embeddings", body: { model: "e", input: ["a", "b"] } });
  for (const _ of replies.slice(1))
    await t.rejects(embed(upstream, "e", ["a", "b"]), /not one vector for each/);
});

t.test("serves only the apps that the operator named, and shows no key when printed", async (t) => {
  const upstreams = new Upstreams({ "my-llm": { url: "http://127.0.0.1", key, apps: ["a"] } });
  t.notMatch(inspect([upstreams, upstreams.find("my-llm", "a")], { depth: 9 }), key);
  t.throws(() => upstreams.find("my-llm", "b"), {
    defect: "forbidden",
    detail: /MULLION_UPSTREAM_APPS_MY_LLM/,
  });
  t.throws(() => upstreams.find("toString", "a"), { defect: "not-found", detail: /--upstream toString=URL/ });
});

t.test("goes through HTTP_PROXY, unless NO_PROXY names the host", async (t) => {
  const proxy = await mockUpstream(t, (response) => sendJson(response, { said: "proxy" }));
  const host = await mockUpstream(t, (response) => sendJson(response, { said: "host" }));
  const askWith = (env) => {
    t.intercept(process, "env", { value: env });
    return ask(new Upstreams({ main: host }).find("main", "app"), question);
  };
  t.equal(await askWith({ HTTP_PROXY: proxy.url }), "proxy");
  t.equal(proxy.calls[0].url, `${host.url}/chat/completions`);
  t.equal(await askWith({ HTTP_PROXY: proxy.url, NO_PROXY: "127.0.0.1" }), "host");
});

t.test("hides a key wherever chunks part it, and changes no other byte", async (t) => {
  const bytes = Buffer.from(`é sk-the ${key}${key} 日本 sk-`);
  for (let size = 1; size <= bytes.length; size++) {
    const chunks = Array.from({ length: bytes.length }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    t.equal(String(await buffer(hideKey(chunks, key))), "é sk-the [key][key] 日本 sk-");
  }
});

t.test("reads upstreams from a flag and variables", async (t) => {
  const faults = [];
  const env = { MULLION_UPSTREAM_KEY_MY_LLM: "k\n", MULLION_UPSTREAM_APPS_MY_LLM: "a, b," };
  t.same(readUpstreams("my-llm=http://h/v1?a=1,b=2,x=https://x y=http://y", 5, env, faults), {
    "my-llm": { url: "http://h/v1?a=1,b=2", key: "k", apps: ["a", "b"], timeoutMs: 5 },
    x: { url: "https://x", key: undefined, apps: undefined, timeoutMs: 5 },
    y: { url: "http://y", key: undefined, apps: undefined, timeoutMs: 5 },
  });
  t.same(faults, []);
});

t.test("refuses a wrong upstream without quoting it", async (t) => {
  const wrong = [
    ["https://h/?key=hush", {}, /must be NAME=URL/],
    ["a=hush", {}, /^--upstream a: Expected an http/],
    ["a=https://me:hush@h", {}, /no user or password/],
    ["a-b=http://h A_B=http://h", {}, /two names for MULLION_UPSTREAM_KEY_A_B/],
    ["a=http://h", { MULLION_UPSTREAM_KEY_A: "hush hush" }, /^MULLION_UPSTREAM_KEY_A: A key is printable/],
    ["a=http://h", { MULLION_UPSTREAM_APPS_B: "x" }, /^MULLION_UPSTREAM_APPS_B is set, but/],
  ];
  for (const [pairs, env, fault] of wrong) {
    const faults = [];
    readUpstreams(pairs, undefined, env, faults);
    t.match(faults, [fault]);
    t.notMatch(faults.join(), "hush");
  }
});
