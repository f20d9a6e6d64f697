// Saves a store as this release writes it, and the answers that it gives. Run it once for each new stored
// format, and never again for an old one: tsx test/releases/record.ts NAME
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { assistant, call, calling, chat, limit, result, startApp, words } from "../support/turns.js";

const [name] = process.argv.slice(2);
if (!name) throw new Error("Name the stored format, as in: format-2");

const definition = {
  ambient: {
    scope: { type: "object", properties: { name: { type: "string" }, accountId: { type: "string" } } },
    private: ["accountId"],
    sections: [{ id: "identity", text: "You are helping {{ scope.name }}.", budgetTokens: 12 }],
  },
  state: { profile: { render: "Be {{ value.style }}." } },
  tools: { "notes.find": { description: "Find notes.", view: "{{ value.hits | size }} found" } },
  skills: { research: { description: "Look things up.", instructions: "Cite what you used." } },
  workspace: { memory: "- Closed on Sundays.\n- Open at nine." },
  agents: {
    a: { prompt: "Topic: $ARGUMENTS", useSkills: ["research"], tools: ["notes.find"], state: ["profile"] },
  },
};

const folder = mkdtempSync(join(tmpdir(), "mullion-release-"));
const teardowns = [];
const app = await startApp({ teardown: (close) => teardowns.push(close) }, definition, {
  db: join(folder, "store.db"),
});
const subject = "/apps/default/subjects/ada";
await app.append("s", chat(120, 1), "ada");
await app.ok("PUT", "/apps/default/sessions/s/summary", { text: "They said hello.", throughSeq: 4 });
await app.ok("PUT", `${subject}/state/profile`, { value: { style: "brief" } });
const entry = await app.ok("POST", `${subject}/memory`, { text: "Likes tea.\0\ud800", pinned: true });

const base = {
  agent: "a",
  args: "travel",
  scope: { name: words(30, "Ada"), accountId: "7" },
  subject: "ada",
};
const ids = [];
for (const request of [
  {
    session: "s",
    tags: { env: "prod" },
    documents: [{ title: "T", text: words(100) }, { text: words(9000) }],
    budget: limit(3000),
  },
  { session: "s", format: "anthropic", model: "claude-sonnet-4-5", layout: "cache", budget: limit(2500) },
  { session: "s", format: "gemini", model: "gemini-2.5-pro", rawRequest: true, brief: words(100, "日本") },
  { history: chat(80, 1), format: "messages" },
]) {
  const turn = await app.open({ ...base, ...request });
  await app.step(turn, [calling(call("c.1", "notes.find")), result("c.1", '{"hits":[1]}')]);
  await app.finish(turn, [assistant("Done.")], { usage: { inputTokens: turn.receipt.inputTokens } });
  ids.push(turn.id);
}
await app.ok("PUT", `${subject}/memory/${entry.id}`, { text: "Likes coffee." });
const unfinished = await app.open({ parent: ids[0], agent: "a", session: "s", conversation: "messages" });

// An app of its own, so that what the test does next is the same for every format.
const chats = "/apps/chats";
await app.ok("PUT", chats, {
  defaults: { format: "openai-chat", model: "gpt-4o", budget: { recallTokens: 500 } },
});
const say = async (brief, request) => {
  const turn = await app.open({ app: "chats", subject: "bob", brief, ...request });
  await app.step(turn, [calling(call("c")), result("c", words(100, "found"))]);
  await app.finish(turn, [assistant(words(100, "answer"))], {
    usage: { inputTokens: turn.receipt.inputTokens },
  });
  return turn;
};
await say("My parrot is Kiwi.", { session: "pets" });
await say("My cat is Miso.", { session: "pets" });
const edited = await say("My cat is Tofu.", { session: "pets", afterSeq: 4 });
await app.ok("POST", `/turns/${edited.id}/feedback`, { name: "thumbs", value: 1, comment: "Good." });
await app.ok("POST", `${chats}/sessions/pets/forks`, { session: "parrot", throughSeq: 4 });
await app.ok("PATCH", `${chats}/sessions/parrot`, { title: "Kiwi" });
for (const exchanges of [5, 6, 7]) await say("What is my cat called?", { history: chat(exchanges) });

const paths = [
  ...["sessions", "subjects", "subjects/bob", "subjects/bob/search?q=cat", "usage?groupBy=model"].map(
    (path) => `${chats}/${path}`,
  ),
  ...[...ids, unfinished.id].map((id) => `/turns/${id}`),
  "/turns?tag=env:prod",
  "/apps/default",
  "/apps/default/sessions/s/messages?limit=1000",
  "/apps/default/sessions/s/summary",
  `${subject}/memory`,
  `${subject}/state/profile`,
];
const answers = {};
for (const path of paths) answers[path] = await app.ok("GET", path);
for (const close of teardowns) await close();

const save = (file, content) =>
  writeFileSync(new URL(file, import.meta.url), gzipSync(content), { flag: "wx" });
save(`${name}.db.gz`, readFileSync(join(folder, "store.db")));
save(`${name}.json.gz`, JSON.stringify({ unfinished: unfinished.id, answers }));
rmSync(folder, { recursive: true });
