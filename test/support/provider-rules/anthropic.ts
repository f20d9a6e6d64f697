import {
  CLAUDE_PROPERTY,
  checkTools,
  checkTurns,
  hasText,
  isBase64,
  isCap,
  isRecord,
  matches,
  NEVER_FORCED,
  onlyKeys,
  PLAIN_NAME,
} from "./common.js";
import { checkBytes, checkImages, findAll } from "./media.js";

const blocksOf = (content = []) =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;
const isThought = (block) => block?.type === "thinking" || block?.type === "redacted_thinking";

function isSource({ type, media_type, data, url, file_id }, mediaTypes) {
  if (type === "base64") return mediaTypes.test(media_type) && isBase64(data);
  return type === "url" ? matches(/^https?:\/\//i, url) : type === "file" && hasText(file_id);
}

const USER_BLOCKS = {
  text: (block) => hasText(block.text),
  image: ({ source }) => isSource(source, /^image\/(png|jpeg|gif|webp)$/),
  document: ({ source }) =>
    source.type === "text" ? hasText(source.data) : isSource(source, /^application\/pdf$/),
  container_upload: (block) => hasText(block.file_id),
  tool_result: ({ content, is_error }) =>
    blocksOf(content).every(
      (block) =>
        (!is_error || block.type === "text") &&
        (RESULT_BLOCKS[block.type] ?? USER_BLOCKS[block.type])?.(block),
    ),
};

const RESULT_BLOCKS = { tool_reference: (block) => hasText(block.tool_name), browser_state: isRecord };
const SYSTEM_BLOCKS = { text: USER_BLOCKS.text, tool_addition: isRecord, tool_removal: isRecord };
const isServerCall = ({ type }) => type === "server_tool_use" || type === "mcp_tool_use";
const isServerResult = (block) => /._tool_result$/.test(block.type) && hasText(block.tool_use_id);

const ASSISTANT_BLOCKS = {
  text: USER_BLOCKS.text,
  thinking: (block) => hasText(block.signature) && !block.cache_control,
  redacted_thinking: (block) => hasText(block.data) && !block.cache_control,
  tool_use: ({ id, name, input }) =>
    matches(/^[A-Za-z0-9_-]+$/, id) && matches(PLAIN_NAME, name) && isRecord(input),
  server_tool_use: (block) => hasText(block.id),
  mcp_tool_use: (block) => hasText(block.id),
  compaction: (block) => block.content !== "" && !block.signature,
};

export function checkAnthropic(body, need, model) {
  onlyKeys(
    body,
    ["model", "max_tokens", "system", "tools", "tool_choice", "thinking", "temperature", "messages"],
    "the body",
    need,
  );
  need(isCap(body.max_tokens, 0), "no output cap");
  const own = body.tools?.filter((tool) => tool.type === undefined);
  const tools = own?.map(({ name, input_schema, strict }) => ({ name, schema: input_schema, strict }));
  if (own?.length === body.tools?.length || own.length > 0)
    checkTools(tools, { property: CLAUDE_PROPERTY }, need);
  const forced = ["any", "tool"].includes(body.tool_choice?.type);
  need(!body.tool_choice || body.tools, "a choice needs tools");
  need(
    !forced || !(NEVER_FORCED.test(model) || body.thinking?.type === "enabled"),
    "a call cannot be forced",
  );
  need(!(body.thinking?.budget_tokens >= body.max_tokens), "thinking leaves no room for an answer");
  const images = findAll(body.messages, ({ type }) => type === "image").map(({ source }) => source.data);
  const most = /-4-[6-9]|[a-z]-5/.test(model) ? 600 : 100;
  checkImages(images, { most, side: 8000, base64Length: 10 * 2 ** 20, isClaude: true }, need);
  checkBytes(body, 32e6, need);
  const system = blocksOf(body.system);
  need(system.every(USER_BLOCKS.text), "the system text is blank");

  // The API joins messages of one role before it checks them.
  const turns = [];
  for (const [index, message] of body.messages.entries()) {
    onlyKeys(message, ["role", "content"], "a message", need);
    const blocks = blocksOf(message.content);
    need(blocks.length > 0, "a message has no content");
    if (message.role === "system") {
      need(
        blocks.every((block) => SYSTEM_BLOCKS[block.type]?.(block)),
        "bad system block",
      );
      const placed = turns.at(-1)?.role === "user" && body.messages[index + 1]?.role !== "user";
      need(placed && /-4-8|[a-z]-5/.test(model), "a system message is misplaced");
    } else if (turns.at(-1)?.role === message.role) turns.at(-1).blocks.push(...blocks);
    else turns.push({ role: message.role, blocks: [...blocks] });
  }
  for (const turn of turns) {
    const { role, blocks } = turn;
    const known = role === "user" ? USER_BLOCKS : ASSISTANT_BLOCKS;
    for (const block of blocks)
      need(
        known[block.type]?.(block) ?? (role !== "user" && isServerResult(block)),
        `bad ${block.type} block`,
      );
    need(!blocks.some(isThought) || isThought(blocks[0]), "thinking does not open its message");
    need(!isThought(blocks.at(-1)), "a message ends in thinking");
    turn.calls = blocks.filter(({ type }) => type === "tool_use").map(({ id }) => id);
    turn.results = blocks.filter(({ type }) => type === "tool_result").map((block) => block.tool_use_id);
    need(
      blocks.slice(0, turn.results.length).every(({ type }) => type === "tool_result"),
      "results do not open their message",
    );
  }
  const said = turns.flatMap(({ blocks }) => blocks);
  const answered = said.filter(isServerResult).map((block) => block.tool_use_id);
  const isOpen = (block) => isServerCall(block) && !answered.includes(block.id);
  const isPaused = turns.at(-1)?.role === "assistant" && turns.at(-1).blocks.some(isOpen);
  const settled = isPaused ? turns.slice(0, -1) : turns;
  need(
    settled.every(({ blocks, calls }) => calls.length > 0 || !blocks.some(isOpen)),
    "a server tool has no result",
  );
  checkTurns(settled, { alternate: false }, need);

  const marked = [...(body.tools ?? []), ...system, ...said];
  need(marked.filter((block) => block.cache_control).length <= 4, "more than four cache marks");
}
