// What each provider answers, whole or as events, for a reply of `{text}` or `{calls: [{id, name, args}]}`.
// Every reply bills 120 tokens in and 7 out.

const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
const named = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
const plain = (event) => `data: ${JSON.stringify(event)}\n\n`;

function chat({ text, calls }) {
  const head = { id: "chatcmpl-1", created: 1, model: "m" };
  const usage = { prompt_tokens: 120, completion_tokens: 7, total_tokens: 127 };
  const finish_reason = calls ? "tool_calls" : "stop";
  const tool_calls = calls?.map(({ id, name, args }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const chunk = (choices, more?) => plain({ ...head, object: "chat.completion.chunk", choices, ...more });
  const deltas =
    tool_calls?.flatMap((call, index) => {
      const [start, end] = halves(call.function.arguments);
      return [
        { tool_calls: [{ index, ...call, function: { ...call.function, arguments: start } }] },
        { tool_calls: [{ index, function: { arguments: end } }] },
      ];
    }) ?? halves(text).map((content) => ({ content }));
  const message = { role: "assistant", content: text ?? null, tool_calls };
  return {
    whole: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      ...[{ role: "assistant" }, ...deltas].map((delta) => chunk([{ index: 0, delta }])),
      chunk([{ index: 0, delta: {}, finish_reason }]),
      chunk([], { usage }),
      "data: [DONE]\n\n",
    ],
  };
}

function responses({ text, calls }) {
  const status = "completed";
  const part = { type: "output_text", text, annotations: [] };
  const output = calls?.map(({ id, name, args }) => ({
    type: "function_call",
    id: `fc_${id}`,
    call_id: id,
    name,
    arguments: JSON.stringify(args),
    status,
  })) ?? [{ type: "message", id: "msg_1", role: "assistant", status, content: [part] }];
  const usage = { input_tokens: 120, output_tokens: 7, total_tokens: 127 };
  const whole = { id: "resp_1", object: "response", created_at: 1, model: "m", status, output, usage };
  const events = output.flatMap((item, output_index) => {
    const at = { item_id: item.id, output_index, content_index: 0 };
    const type = calls ? "response.function_call_arguments.delta" : "response.output_text.delta";
    return [
      {
        type: "response.output_item.added",
        output_index,
        item: { ...item, ...(calls ? { arguments: "" } : { content: [] }) },
      },
      ...(calls ? [] : [{ type: "response.content_part.added", ...at, part: { ...part, text: "" } }]),
      ...halves(item.arguments ?? text).map((delta) => ({ type, ...at, delta })),
      { type: "response.output_item.done", output_index, item },
    ];
  });
  const created = {
    type: "response.created",
    response: { ...whole, status: "in_progress", output: [], usage: null },
  };
  return { whole, events: [created, ...events, { type: "response.completed", response: whole }].map(named) };
}

function anthropic({ text, calls }) {
  const content = calls?.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args })) ?? [
    { type: "text", text },
  ];
  const stop_reason = calls ? "tool_use" : "end_turn";
  const usage = { input_tokens: 120, output_tokens: 7 };
  const whole = { id: "msg_1", type: "message", role: "assistant", model: "m", content, stop_reason, usage };
  const blocks = content.flatMap((block, index) => [
    {
      type: "content_block_start",
      index,
      content_block: { ...block, ...(calls ? { input: {} } : { text: "" }) },
    },
    ...halves(text ?? JSON.stringify(block.input)).map((half) => ({
      type: "content_block_delta",
      index,
      delta: calls ? { type: "input_json_delta", partial_json: half } : { type: "text_delta", text: half },
    })),
    { type: "content_block_stop", index },
  ]);
  const message = { ...whole, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
  const last = { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 7 } };
  return {
    whole,
    events: [{ type: "message_start", message }, ...blocks, last, { type: "message_stop" }].map(named),
  };
}

/** Its calls have no ids, as with most of its models. */
function gemini({ text, calls }) {
  const usageMetadata = { promptTokenCount: 120, candidatesTokenCount: 7, totalTokenCount: 127 };
  const saying = (parts, finishReason?) => ({
    candidates: [{ index: 0, content: { role: "model", parts }, finishReason }],
    usageMetadata: finishReason && usageMetadata,
  });
  const called = calls?.map(({ name, args }) => ({ functionCall: { name, args } }));
  const [start, end] = called ? [called, [{ text: "" }]] : halves(text).map((half) => [{ text: half }]);
  return {
    whole: saying(called ?? [{ text }], "STOP"),
    events: [saying(start), saying(end, "STOP")].map(plain),
  };
}

export const REPLIES = { "openai-chat": chat, "openai-responses": responses, anthropic, gemini };

export function formatOf(url) {
  if (url.includes("/v1beta/")) return "gemini";
  return url.includes("/messages")
    ? "anthropic"
    : url.includes("/responses")
      ? "openai-responses"
      : "openai-chat";
}

export const startStream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });

/** Answers a call to a mock upstream in its format, with a stream if it asks for one. */
export function sendReply(response, { url, body }, reply) {
  const { whole, events } = REPLIES[formatOf(url)](reply);
  if (!body.stream && !url.includes(":streamGenerateContent")) {
    return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(whole));
  }
  startStream(response);
  for (const event of events) response.write(event);
  return response.end();
}
