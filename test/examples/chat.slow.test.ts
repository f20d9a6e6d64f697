import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import t from "tap";
import { mockUpstream, sendJson } from "../upstream/mock-upstream.js";

t.setTimeout(300_000);

t.test("the chat backend lists, edits, regenerates, forks and recalls", async (t) => {
  const model = await mockUpstream(t, (response, { json }, n) => {
    const message = { role: "assistant", content: `Answer ${n}.` };
    const completion = { object: "chat.completion", choices: [{ index: 0, message, finish_reason: "stop" }] };
    sendJson(response, completion, json.includes("BREAK") ? 400 : 200);
  });
  const env = { PATH: process.env.PATH, PORT: "0", OPENAI_API_KEY: "test", OPENAI_BASE_URL: model.url };
  const child = spawn(process.execPath, ["--import", "tsx", "main.ts"], {
    cwd: new URL("../../examples/chat", import.meta.url),
    env: { ...env, CHAT_DB: join(t.testdir(), "chat.db") },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  t.teardown(() => (child.kill(), exited));
  const url = String((await Promise.race([once(child.stdout, "data"), exited]))[0]).trim();

  async function send(method, path, body, user = "ada") {
    const headers = { "x-user": user, ...(body && { "content-type": "application/json" }) };
    const response = await fetch(url + path, { method, headers, body: body && JSON.stringify(body) });
    return response.ok ? JSON.parse((await response.text()) || "null") : response.status;
  }
  const say = (chat, text, user) => send("POST", `/chats/${chat}/messages`, { text }, user);
  const texts = async (chat) =>
    (await send("GET", `/chats/${chat}/messages`)).items.map(({ content }) => content);

  await say("pets", "My cat is called Miso.");
  await say("pets", "My parrot is called Kiwi.");
  await send("PUT", "/chats/pets/messages/3", { text: "My parrot is called Mango." });
  t.has(await send("POST", "/chats/pets/messages/3/regenerate"), { seq: 4, text: "Answer 3." });
  t.equal(await send("PUT", "/chats/pets/messages/1", { text: "BREAK" }), 502);
  t.equal(await send("POST", "/chats/pets/messages/2/regenerate"), 404);
  t.strictSame(await texts("pets"), [
    "My cat is called Miso.",
    "Answer 0.",
    "My parrot is called Mango.",
    "Answer 3.",
  ]);

  const { recalled } = await say("quiz", "What is my parrot called?");
  t.strictSame(recalled[0], { chat: "pets", seq: 3 });
  t.match(model.calls.at(-1).json, "Mango");
  t.notMatch(model.calls.at(-1).json, "Kiwi");
  t.strictSame((await say("pets", "What is my parrot called?", "bob")).recalled, []);

  await send("POST", "/chats/pets/forks", { chat: "cat", throughSeq: 2 });
  await send("PUT", "/chats/cat/title", { text: "Miso" });
  await send("DELETE", "/chats/pets");
  t.match((await send("GET", "/chats")).items, [
    { chat: "cat", title: "Miso" },
    { chat: "quiz", title: "What is my parrot called?" },
  ]);
  t.match((await send("GET", "/search?q=miso"))[0], { chat: "cat", seq: 1 });
});
