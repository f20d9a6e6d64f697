import t from "tap";
import { findAll } from "../support/provider-rules/media.js";
import { assistant, call, calling, FIND, FORMATS, image, MODELS, pdf, result, user } from "./samples.js";
import { checkedWindows, repairsOf, warningsOf } from "./windows.js";

const using = (format, more = {}) => ({ format, model: MODELS[format], tools: [FIND], ...more });

function png(width, height, bytes = 64) {
  const file = Buffer.alloc(bytes);
  file.write("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1");
  file.writeUInt32BE(width, 16);
  file.writeUInt32BE(height, 20);
  return { kind: "image", mediaType: "image/png", data: file.toString("base64") };
}

/** An exchange for each attachment, which is named by its place. */
const showing = (attachments) =>
  attachments.flatMap((each, n) => [
    user("See", { attachments: [{ ...each, name: `n${n}` }] }),
    assistant("Seen"),
  ]);
const times = (count, attachment) => Array(count).fill(attachment);
const upTo = (count) => [...Array(count).keys()];
const noted = ({ request }) =>
  findAll(request, ({ text }) => text?.includes("[Attachment not shown")).map(({ text }) =>
    Number(/"n(\d+)"/.exec(text)[1]),
  );

t.test("a failed result's image follows the results", async (t) => {
  const { open, step } = await checkedWindows(t);
  for (const format of ["anthropic", "bedrock"]) {
    const messages = [calling(call("c1")), result("c1", "Crashed", { isError: true, attachments: [image] })];
    const next = await step((await open(using(format))).id, { messages });
    t.match(repairsOf(next), ["attachment-moved"]);
    t.match(JSON.stringify(next.request.messages.at(-1)), image.data);
  }
});

t.test("an image that is too large is a note in the past, and refused in a brief", async (t) => {
  const { open, refusal } = await checkedWindows(t);
  const tall = png(600, 9000);
  const turn = await open(using("anthropic", { history: showing([tall, png(600, 8000)]) }));
  t.strictSame(noted(turn), [0]);
  t.match(turn.receipt.repairs, [{ code: "attachment-omitted", seq: 1, message: "9,000 pixels" }]);
  t.strictSame(noted(await open(using("openai-chat", { history: showing([tall]) }))), []);
  t.strictSame(noted(await open(using("bedrock", { history: showing([png(9, 9, 4e6)]) }))), [0]);

  const refused = { defect: "format-unsupported", issues: [{ path: "/attachments/0" }] };
  t.match(await refusal(using("anthropic", { attachments: [tall] })), refused);
  t.match(await refusal(using("bedrock", { attachments: times(6, pdf) })), refused);
});

t.test("no attachment stops a loop", async (t) => {
  const { open, step } = await checkedWindows(t);
  const attachments = [
    { ...image, data: "" },
    { kind: "file", mediaType: "application/zip", data: "AAAA" },
  ];
  for (const format of FORMATS) {
    const messages = [calling(call("c1")), result("c1", "Shot", { attachments })];
    const next = await step((await open(using(format))).id, { messages });
    t.strictSame(
      [repairsOf(next).slice(-2), warningsOf(next)],
      [times(2, "attachment-omitted"), ["attachment-omitted"]],
      format,
    );
  }
});

t.test("an image goes under the type that its bytes have", async (t) => {
  const { open } = await checkedWindows(t);
  const { request } = await open(
    using("anthropic", { attachments: [{ ...image, mediaType: "image/jpeg" }] }),
  );
  t.equal(request.messages[0].content[1].source.media_type, "image/png");
});

t.test("past a cap the oldest give way, and every message stays", async (t) => {
  const { open } = await checkedWindows(t);
  const small = png(10, 10);
  const large = png(2001, 10);
  const cases = [
    [using("anthropic"), times(103, small), upTo(3)],
    [using("anthropic", { model: "claude-opus-4-6" }), times(103, small), []],
    [using("anthropic"), [...times(22, small), large], upTo(3)],
    [using("anthropic"), [small, large, ...times(22, small)], [1]],
    [using("bedrock"), times(22, small), upTo(2)],
    [using("bedrock", { attachments: [pdf] }), times(6, pdf), upTo(2)],
  ];
  for (const [request, attachments, expected] of cases) {
    const turn = await open({ ...request, history: showing(attachments) });
    t.strictSame([noted(turn), turn.receipt.history.dropped], [expected, 0]);
  }
});

t.test("the room that notes free is used for older history", async (t) => {
  const { open } = await checkedWindows(t);
  const budget = { contextTokens: 24_000, outputTokens: 100 };
  const turn = await open(using("bedrock", { history: showing(times(40, pdf)), budget }));
  t.strictSame([noted(turn), turn.receipt.history.dropped], [upTo(35), 0]);
});

t.test("bytes overflow before tokens do", async (t) => {
  const { unchecked, send } = await checkedWindows(t, {
    models: { "claude-*": { like: MODELS.anthropic, body: { maxBodyBytes: 1e6 } } },
  });
  await send("POST", "/apps/default/sessions/s/messages", {
    messages: showing(times(9, png(9, 9, 100_000))),
  });
  const turn = await unchecked(using("anthropic", { session: "s" }));
  t.strictSame(noted(turn), upTo(4));
  t.ok(JSON.stringify(turn.request).length < 1e6);
});

t.test("in the cache layout a loop's images give way in batches", async (t) => {
  const { open, step } = await checkedWindows(t);
  const { id } = await open(using("bedrock", { layout: "cache" }));
  const counts = [];
  for (const n of upTo(45)) {
    const shot = result(`c${n}`, "Shot", { attachments: [{ ...png(10, 10), name: `n${n}` }] });
    const gone = noted(await step(id, { messages: [calling(call(`c${n}`)), shot] }));
    t.ok(gone.length === (gone.at(-1) ?? -1) + 1 && n + 1 - gone.length >= Math.min(n + 1, 10));
    counts.push(gone.length);
  }
  t.ok(
    counts.at(-1) >= 25 && new Set(counts).size <= 6,
    `25 steps were over the cap: ${[...new Set(counts)]}`,
  );
});

t.test("an attachment that no window could hold takes neither its text nor the loop with it", async (t) => {
  const { open, step } = await checkedWindows(t);
  const attachments = times(9, { kind: "image", url: "https://example.com/a.png" });
  const { id } = await open(
    using("anthropic", { folding: {}, budget: { contextTokens: 8000, outputTokens: 100 } }),
  );
  await step(id, { messages: [calling(call("a")), result("a", "The first result")] });
  const text = "word ".repeat(500);
  const next = await step(id, { messages: [calling(call("b")), result("b", text, { attachments })] });
  t.strictSame(warningsOf(next), ["attachment-omitted"]);
  t.match(JSON.stringify(next.request), `${text}\\n[9 attached, not shown]`);
});
