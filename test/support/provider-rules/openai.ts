import {
  checkTools,
  hasText,
  isBase64,
  isCap,
  isOptionalCap,
  isUnique,
  matches,
  onlyKeys,
  PLAIN_NAME,
} from "./common.js";

const isData = (url, type) =>
  matches(new RegExp(`^data:${type};base64,`), url) && isBase64(url.split(",")[1]);
const isImage = (url) => matches(/^https?:\/\//i, url) || isData(url, "image/(png|jpeg|gif|webp)");

const CHAT_PARTS = {
  text: (part) => typeof part.text === "string",
  image_url: (part) => isImage(part.image_url.url),
  input_audio: ({ input_audio }) => ["wav", "mp3"].includes(input_audio.format) && isBase64(input_audio.data),
  file: ({ file }) => file.file_id || (file.filename && isData(file.file_data, "application/pdf")),
};

export function checkChat(body, need) {
  onlyKeys(
    body,
    ["model", "messages", "tools", "max_completion_tokens", "prompt_cache_key"],
    "the body",
    need,
  );
  need(isOptionalCap(body.max_completion_tokens), "an output cap below 1");
  need((body.prompt_cache_key ?? "").length <= 64, "the cache key is too long");
  need(body.messages.length > 0, "no messages");
  const tools = body.tools?.map((tool) => ({ name: tool.function.name, schema: tool.function.parameters }));
  checkTools(tools, { most: 128 }, need);

  let open = [];
  for (const { role, content, name, tool_calls: calls, tool_call_id: answers } of body.messages) {
    need(["system", "user", "assistant", "tool"].includes(role), `unknown role ${role}`);
    need(name === undefined || matches(PLAIN_NAME, name), `bad speaker name ${name}`);
    if (Array.isArray(content)) {
      need(content.length > 0, "a list of parts is empty");
      for (const part of content) {
        need(
          CHAT_PARTS[part.type]?.(part) && (role === "user" || part.type === "text"),
          `bad ${part.type} part`,
        );
      }
    } else need(typeof content === "string" || calls, "a message has no content");

    if (role === "tool") {
      need(open.includes(answers), "a result answers no call");
      open = open.filter((id) => id !== answers);
      continue;
    }
    need(open.length === 0, "a call has no result");
    need(calls?.length !== 0, "tool_calls is empty");
    open = (calls ?? []).map((call) => call.id);
    need(isUnique(open), "a call id repeats");
    for (const call of calls ?? []) {
      need(matches(/^.{1,40}$/s, call.id), `bad call id ${call.id}`);
      need(matches(PLAIN_NAME, call.function.name), `bad tool name ${call.function.name}`);
      need(typeof call.function.arguments === "string", "arguments are no string");
    }
  }
  need(open.length === 0, "a call has no result");
}

const INPUT_PARTS = {
  input_text: (part) => typeof part.text === "string",
  input_image: (part) => part.detail && (part.file_id || isImage(part.image_url)),
  input_file: (part) => part.file_id || part.file_url || (part.filename && isData(part.file_data, "[^;]+")),
};

export function checkResponses(body, need) {
  const keys = ["model", "instructions", "input", "tools", "max_output_tokens", "prompt_cache_key"];
  onlyKeys(body, keys, "the body", need);
  need(isCap(body.max_output_tokens, 16), "no output cap of at least 16");
  need((body.prompt_cache_key ?? "").length <= 64, "the cache key is too long");
  need(body.input.length > 0, "no messages");
  checkTools(
    body.tools?.map(({ name, parameters }) => ({ name, schema: parameters })),
    {},
    need,
  );
  for (const tool of body.tools ?? []) need(typeof tool.strict === "boolean", "strict is left out");

  const checkContent = (content, takes) => {
    if (typeof content === "string") return;
    need(content?.length > 0, "a message has no content");
    for (const part of content ?? []) need(takes(part), `bad ${part.type} part`);
  };
  const isInput = (part) => INPUT_PARTS[part.type]?.(part);
  const called = [];
  const open = new Set();
  body.input.forEach((item, index) => {
    const { type = "message", role, call_id: id } = item;
    need(item.status !== null, "status is null");
    if (type === "message") {
      need(role === "user" || role === "assistant", `unknown role ${role}`);
      checkContent(item.content, role === "user" ? isInput : (part) => part.type === "output_text");
    } else if (type === "function_call") {
      need(matches(/^.{1,64}$/s, id), `bad call id ${id}`);
      need(matches(PLAIN_NAME, item.name), `bad tool name ${item.name}`);
      need(typeof item.arguments === "string", "arguments are no string");
      called.push(id);
      open.add(id);
    } else if (type === "function_call_output") {
      need(open.delete(id), "a result answers no call");
      checkContent(item.output, isInput);
    } else if (type === "reasoning") {
      const next = body.input[index + 1];
      need(hasText(item.id) && Array.isArray(item.summary), "reasoning lacks its id or summary");
      need(
        next && next.role !== "user" && next.type !== "function_call_output",
        "reasoning leads to nothing",
      );
    } else need(hasText(item.id) && !type.includes("thinking"), `unknown item ${type}`);
  });
  need(open.size === 0, "a call has no result");
  need(isUnique(called), "a call id repeats");
}
