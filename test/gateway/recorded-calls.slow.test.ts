import { isDeepStrictEqual } from "node:util";
import t from "tap";
import { readUsage } from "../../src/providers/counting/usage.js";
import { needsData, readDataLines } from "../support/needs.js";
import { PATHS, startGateway } from "./set-up.js";

const LISTS = ["messages", "input", "contents", "system", "instructions", "systemInstruction"];
// These say how a message is laid out, and an equal layout may be spelt in another way.
const LAYOUT = /^(type|role|id|status|cache_control|prompt_cache_breakpoint)$/;
const REASONING = /^(thinking|signature|data|reasoning|reasoning_content)$/;

function leavesOf(value, key = "") {
  if (LAYOUT.test(key) || value === null) return [];
  if (typeof value === "object")
    return Object.entries(value).flatMap(([name, member]) => leavesOf(member, name));
  return typeof value === "string" && value.trim() !== "" ? [[key, value]] : [];
}

/** The strings in a request's messages that are nowhere in what the upstream got. */
function lostFrom(request, body) {
  const texts = (value) => leavesOf(LISTS.map((key) => value[key]));
  const plain = (text) => text.replaceAll("-", "+").replaceAll("_", "/").replace(/=+$/, "");
  const arrived = plain(
    texts(body)
      .map(([, text]) => text)
      .join("\n"),
  );
  return texts(request).filter(([, text]) => !arrived.includes(plain(text)));
}

const toolsOf = ({ tools }) =>
  [tools ?? []]
    .flat()
    .flatMap((tool) => tool.functionDeclarations ?? tool.function_declarations ?? tool)
    .map((tool) => JSON.stringify(tool))
    .sort();

const eventsOf = (stream) => [...stream.matchAll(/^data: ?({.*)$/gm)].map(([, json]) => JSON.parse(json));
const partsOf = (content) => (typeof content === "string" ? [{ text: content }] : (content ?? []));

/** An answer's text, calls and usage, read in the plainest way and with none of the gateway's code. */
const SAID = {
  "openai-chat"(answers) {
    const messages = answers.flatMap(({ choices }) => choices?.[0]?.message ?? choices?.[0]?.delta ?? []);
    const calls = messages.flatMap((message) => message.tool_calls ?? []).map((call) => call.function?.name);
    return {
      parts: messages.flatMap((message) => [...partsOf(message.content), { text: message.refusal }]),
      calls,
      billed: answers.findLast(({ usage }) => usage),
    };
  },
  "openai-responses"(answers) {
    const billed = answers.at(-1).response ?? answers.at(-1);
    const parts = billed.output.flatMap((item) => (item.type === "message" ? item.content : []));
    return {
      parts,
      calls: billed.output.map(({ type, name, execution }) =>
        type === "function_call" ? name : execution === "client" && "tool_search",
      ),
      billed,
    };
  },
  anthropic(answers) {
    const parts = answers.flatMap((answer) => answer.content ?? answer.content_block ?? answer.delta ?? []);
    const usage = Object.assign({}, ...answers.map((answer) => (answer.message ?? answer).usage));
    return {
      parts,
      calls: parts.filter(({ type }) => type === "tool_use").map(({ name }) => name),
      billed: { usage },
    };
  },
  gemini(answers) {
    const parts = answers
      .flatMap(({ candidates }) => candidates?.[0].content?.parts ?? [])
      .filter(({ thought }) => !thought);
    return { parts, calls: parts.map((part) => part.functionCall?.name), billed: answers.at(-1) };
  },
};

const joined = (texts) => texts.join("").replace(/\s/g, "");

t.test("serves every recorded call whole", { ...needsData(), timeout: 300_000 }, async (t) => {
  const recorded = readDataLines("calls.jsonl").filter(({ format }) => format in PATHS);
  let bytes;
  const { send, calls, read } = await startGateway(t, (response) => response.end(bytes));
  const [faults, endings] = [[], {}];

  for (const [line, { format, model, request, response, stream }] of recorded.entries()) {
    const check = (holds, what) => holds || faults.push(`${line} ${format}: ${what}`);
    bytes = stream ?? JSON.stringify(response);
    const path = PATHS[format].replace(
      "gemini-2.5-flash:generate",
      `${model}:${stream ? "streamGenerate" : "generate"}`,
    );
    const answer = await send(path, request);
    if (check(answer.status === 200 && answer.text === bytes, answer.text.slice(0, 200)) !== true) continue;

    const { body } = calls.at(-1);
    const turn = await read(answer.turn);
    for (const [key, value] of Object.entries(request)) {
      check(LISTS.includes(key) || key === "tools" || isDeepStrictEqual(body[key], value), `${key} changed`);
    }
    check(isDeepStrictEqual(toolsOf(body), toolsOf(request)), "tools changed");
    // Past reasoning may be left out, by its provider's rules and with a repair that says so.
    const mayGo = turn.receipt.repairs.some(({ code }) => /^reasoning-(stale|omitted)$/.test(code));
    for (const [key] of lostFrom(request, body)) check(mayGo && REASONING.test(key), `lost ${key}`);

    const { ending, messages, usage } = turn.modelCalls.at(-1);
    endings[ending] = (endings[ending] ?? 0) + 1;
    if (ending !== "complete") continue;
    const said = SAID[format](stream ? eventsOf(stream) : [response]);
    check(
      joined(messages.map(({ content }) => content)) === joined(said.parts.map(({ text }) => text ?? "")),
      "other text",
    );
    check(
      isDeepStrictEqual(
        messages.flatMap(({ toolCalls = [] }) => toolCalls.map(({ name }) => name)),
        said.calls.filter(Boolean),
      ),
      "other calls",
    );
    check(isDeepStrictEqual(usage, readUsage(format, said.billed)), "other usage");
  }
  t.same(faults, []);
  // One recording ends in an error event, and two hold no reply.
  t.same(endings, { complete: 657, failed: 1, unreadable: 2 });
});
