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
import { findAll } from "./media.js";

const isData = (url, type) =>
  matches(new RegExp(`^data:${type};base64,`), url) && isBase64(url.split(",")[1]);
const isImage = (url) => matches(/^https?:\/\//i, url) || isData(url, "image/(png|jpeg|gif|webp)");

const GPT_5_6_ON = /gpt-(5\.[6-9]|[6-9])/;
const MISTRAL = /(mis|magis)tral/;

const CHAT_PARTS = {
  text: (part) => typeof part.text === "string",
  image_url: (part) => isImage(part.image_url.url),
  input_audio: ({ input_audio }) => ["wav", "mp3"].includes(input_audio.format) && isBase64(input_audio.data),
  document_url: (part) => hasText(part.document_url),
  file: ({ file }) => file.file_id || (file.filename && isData(file.file_data, "application/pdf")),
};

export function checkChat(body, need, model) {
  const settings = ["tool_choice", "reasoning_effort", "temperature", "prompt_cache_key"];
  const cap = /^(gpt-\d|o\d)/.test(model) ? [] : ["max_tokens"];
  onlyKeys(
    body,
    ["model", "messages", "tools", "max_completion_tokens", ...cap, ...settings],
    "the body",
    need,
  );
  need(isOptionalCap(body.max_completion_tokens), "an output cap below 1");
  need((body.prompt_cache_key ?? "").length <= 64, "the cache key is too long");
  need(body.messages.length > 0, "no messages");
  const tools = body.tools?.map(({ function: { name, parameters, strict } }) => ({
    name,
    schema: parameters,
    strict,
  }));
  checkTools(tools, { most: 128, plainPatterns: true }, need);
  checkMarks(body, need, model);
  checkHosts(body, need, model);

  let open = [];
  for (const { role, content, name, tool_calls: calls, tool_call_id: answers } of body.messages) {
    need(["system", "developer", "user", "assistant", "tool"].includes(role), `unknown role ${role}`);
    need(name === undefined || matches(PLAIN_NAME, name), `bad speaker name ${name}`);
    if (Array.isArray(content)) {
      need(content.length > 0, "a list of parts is empty");
      for (const part of content) {
        need(
          part.type === "thinking"
            ? MISTRAL.test(model)
            : CHAT_PARTS[part.type]?.(part) && (role === "user" || part.type === "text"),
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
    need(!(calls?.length > 128), "too many calls");
    open = (calls ?? []).map((call) => call.id);
    need(isUnique(open), "a call id repeats");
    for (const call of calls ?? []) {
      need(matches(/^.{1,40}$/s, call.id), `bad call id ${call.id}`);
      const called = call[call.type];
      need(matches(PLAIN_NAME, called.name), `bad tool name ${called.name}`);
      need(typeof (called.arguments ?? called.input) === "string", "arguments are no string");
    }
  }
  need(open.length === 0, "a call has no result");
}

function checkMarks(body, need, model) {
  const marked = (field) => findAll(body, (part) => field in part);
  const [breakpoints, controls] = [marked("prompt_cache_breakpoint"), marked("cache_control")];
  need(breakpoints.length + controls.length <= 4, "more than four cache marks");
  need(breakpoints.length === 0 || GPT_5_6_ON.test(model), "this model takes no breakpoints");
  need(
    breakpoints.every(({ type }) => /^(text|image_url|file|input_\w+)$/.test(type)),
    "a breakpoint is misplaced",
  );
  need(controls.length === 0 || /claude/.test(model), "this model takes no cache_control");
  need(
    controls.every(({ text }) => hasText(text)),
    "a mark is on no text",
  );
}

/** What other vendors' models, and some of OpenAI's, ask of this format. */
function checkHosts({ messages, tools, ...body }, need, model) {
  const replies = messages.filter(({ role }) => role === "assistant");
  if (GPT_5_6_ON.test(model) && tools)
    need(body.reasoning_effort === "none", "tools need reasoning_effort none");
  if (/o1-mini/.test(model))
    need(
      messages.every(({ role }) => role !== "system"),
      "this model takes no system text",
    );
  if (/deepseek-(reasoner|v4)/.test(model) && tools) {
    need(
      replies.every((reply) => typeof reply.reasoning_content === "string"),
      "reasoning_content is missing",
    );
  }
  if (/gemini-3/.test(model)) {
    const turn = messages.slice(messages.findLastIndex(({ role }) => role === "user"));
    const isSigned = ({ tool_calls: calls, reasoning_details }) =>
      !calls || calls[0].extra_content || reasoning_details;
    need(turn.every(isSigned), "a call has no signature");
  }
  if (!MISTRAL.test(model)) return;
  need(body.max_completion_tokens === undefined, "Mistral reads max_tokens");
  need(messages.at(-1).role !== "assistant", "the conversation ends on the assistant");
  need(
    replies.every(({ content, tool_calls }) => content?.length > 0 || tool_calls),
    "a reply is empty",
  );
  const ids = replies.flatMap(({ tool_calls = [] }) => tool_calls.map(({ id }) => id));
  need(
    ids.every((id) => /^[A-Za-z0-9]{9}$/.test(id)),
    "a call id is not nine letters and digits",
  );
  need(
    messages.every(({ role }, at) => role !== "user" || messages[at - 1]?.role !== "tool"),
    "a user message follows a result",
  );
}

/** The item that answers each kind of call. */
const ANSWERS = {
  function_call: "function_call_output",
  custom_tool_call: "custom_tool_call_output",
  shell_call: "shell_call_output",
  local_shell_call: "local_shell_call_output",
  apply_patch_call: "apply_patch_call_output",
  computer_call: "computer_call_output",
  tool_search_call: "tool_search_output",
  mcp_approval_request: "mcp_approval_response",
};

const INPUT_PARTS = {
  input_text: (part) => typeof part.text === "string",
  input_image: (part) => part.detail && (part.file_id || isImage(part.image_url)),
  input_file: (part) => part.file_id || part.file_url || (part.filename && isData(part.file_data, "[^;]+")),
};

export function checkResponses(body, need, model) {
  const keys = [
    "model",
    "instructions",
    "input",
    "tools",
    "tool_choice",
    "store",
    "max_output_tokens",
    "prompt_cache_key",
  ];
  onlyKeys(body, keys, "the body", need);
  need(isCap(body.max_output_tokens, 16), "no output cap of at least 16");
  need((body.prompt_cache_key ?? "").length <= 64, "the cache key is too long");
  need(body.input.length > 0, "no messages");
  const functions = body.tools?.filter(({ type }) => type === "function");
  const tools = functions?.map(({ name, parameters, strict }) => ({ name, schema: parameters, strict }));
  if (functions?.length === body.tools?.length || functions.length > 0)
    checkTools(tools, { plainPatterns: true }, need);
  for (const tool of functions ?? []) need(typeof tool.strict === "boolean", "strict is left out");
  checkMarks(body, need, model);

  const checkContent = (content, takes) => {
    if (typeof content === "string") return;
    need(content?.length > 0, "a message has no content");
    for (const part of content ?? []) need(takes(part), `bad ${part.type} part`);
  };
  const isInput = (part) => INPUT_PARTS[part.type]?.(part);
  const called = [];
  const open = new Map();
  body.input.forEach((item, index) => {
    const { type = "message", role } = item;
    const id = item.call_id ?? item.approval_request_id ?? item.id;
    need(item.status !== null, "status is null");
    if (type === "message") {
      need(["user", "assistant", "system", "developer"].includes(role), `unknown role ${role}`);
      checkContent(item.content, role !== "assistant" ? isInput : (part) => part.type === "output_text");
    } else if (type in ANSWERS && item.execution !== "server") {
      need(matches(/^.{1,64}$/s, id), `bad call id ${id}`);
      if (type === "function_call") {
        need(matches(PLAIN_NAME, item.name), `bad tool name ${item.name}`);
        need(typeof item.arguments === "string", "arguments are no string");
      }
      called.push(id);
      open.set(id, ANSWERS[type]);
    } else if (Object.values(ANSWERS).includes(type) && item.execution !== "server") {
      const isAnswer =
        open.get(id) === type || (open.get(id) === "tool_search_output" && type === "function_call_output");
      need(isAnswer && open.delete(id), "a result answers no call");
      if (/^(function|custom)/.test(type)) checkContent(item.output, isInput);
    } else if (type === "reasoning") {
      const next = body.input[index + 1];
      need(hasText(item.id) && Array.isArray(item.summary), "reasoning lacks its id or summary");
      need(
        next && next.role !== "user" && next.type !== "function_call_output",
        "reasoning leads to nothing",
      );
    } else
      need(
        (hasText(item.id) || item.execution === "server" || type === "additional_tools") &&
          !type.includes("thinking"),
        `unknown item ${type}`,
      );
  });
  need(open.size === 0, "a call has no result");
  need(isUnique(called), "a call id repeats");
}
