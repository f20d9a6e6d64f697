import t from "tap";
import { startService } from "../support/service.js";
import { ANSWER, BILLED, mockProvider, signatureOf } from "./mock-provider.js";
import { FIND, FORMATS, image, MODELS } from "./samples.js";
import { SEND } from "./sdks.js";

// Every provider refuses this name, so each loop also maps it there and back.
const TOOL = "notes/find";
const RESULT = '{"hits":2}';

/** Runs a turn that asks `formats` in order: each but the last calls the tool, and the last answers. */
async function runLoop(t, formats) {
  const service = await startService(t);
  await service.put("/apps/default", {});
  const post = async (path, request) => {
    const { status, body } = await service.post(path, request);
    if (status >= 300) throw new Error(body.detail);
    return body;
  };
  const mocks = {};
  for (const format of new Set(formats)) {
    mocks[format] = await mockProvider(
      t,
      format,
      formats.slice(0, -1).filter((each) => each === format).length,
    );
  }

  const using = (format) => ({ format, model: MODELS[format] });
  const brief = { brief: "Any notes on this?", attachments: [image], tools: [{ ...FIND, name: TOOL }] };
  let turn = await post("/turns", { ...brief, session: "s", layout: "cache", ...using(formats[0]) });
  for (const [index, format] of formats.entries()) {
    const { messages, inputTokens } = await SEND[format](mocks[format].url, structuredClone(turn));
    t.strictSame(mocks[format].bodies.at(-1), turn.request, `${format}'s SDK sends the request as it is`);
    t.equal(inputTokens, BILLED);

    const reply = { providerMessages: { format, messages }, usage: { inputTokens } };
    const next = formats[index + 1];
    if (!next) await post(`/turns/${turn.id}/finish`, reply);
    else {
      const results = [{ role: "tool", name: TOOL, content: RESULT }];
      turn = await post(`/turns/${turn.id}/steps`, { ...reply, messages: results, ...using(next) });
    }
  }

  const { items } = (await service.get("/apps/default/sessions/s/messages")).body;
  const asked = ["assistant", "", TOOL, '{"query":"tea"}'];
  t.strictSame(
    items.map(({ role, content, toolCalls: [call] = [] }) => [
      role,
      content,
      ...(call ? [call.name, call.arguments] : []),
    ]),
    [
      ["user", brief.brief],
      ...formats.slice(1).flatMap(() => [asked, ["tool", RESULT]]),
      ["assistant", ANSWER],
    ],
    "the session holds the whole loop, under the caller's name for the tool",
  );
  t.notOk(
    turn.receipt.repairs.some(({ code }) => code === "call-interrupted"),
    "each result found its call",
  );
  return mocks;
}

for (const format of FORMATS) {
  t.test(`${format}: the official SDK completes a tool loop`, async (t) => {
    const mocks = await runLoop(t, [format, format]);
    const signed = JSON.stringify(mocks[format].bodies[1]).includes(signatureOf(format));
    t.equal(signed, format !== "openai-chat", "its reasoning goes back to it");
  });
}

t.test("one loop passes through all five providers", async (t) => {
  const mocks = await runLoop(t, [
    "anthropic",
    "openai-responses",
    "gemini",
    "bedrock",
    "openai-chat",
    "gemini",
  ]);
  for (const [format, { bodies }] of Object.entries(mocks)) {
    const signers = FORMATS.filter((each) => JSON.stringify(bodies).includes(signatureOf(each)));
    t.strictSame(signers, format === "gemini" ? ["gemini"] : [], `${format} sees no other's reasoning`);
  }
});
