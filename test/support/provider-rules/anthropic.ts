import {
  CLAUDE_PROPERTY,
  checkTools,
  checkTurns,
  hasText,
  isBase64,
  isCap,
  isRecord,
  matches,
  onlyKeys,
  PLAIN_NAME,
} from "./common.js";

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
  tool_result: ({ content }) => blocksOf(content).every((block) => USER_BLOCKS[block.type]?.(block)),
};

const ASSISTANT_BLOCKS = {
  text: USER_BLOCKS.text,
  thinking: (block) => hasText(block.signature) && !block.cache_control,
  redacted_thinking: (block) => hasText(block.data) && !block.cache_control,
  tool_use: ({ id, name, input }) =>
    matches(/^[A-Za-z0-9_-]+$/, id) && matches(PLAIN_NAME, name) && isRecord(input),
  server_tool_use: (block) => hasText(block.id),
  web_search_tool_result: (block) => hasText(block.tool_use_id),
};

export function checkAnthropic(body, need) {
  onlyKeys(body, ["model", "max_tokens", "system", "tools", "messages"], "the body", need);
  need(isCap(body.max_tokens, 0), "no output cap");
  const tools = body.tools?.map(({ name, input_schema }) => ({ name, schema: input_schema }));
  checkTools(tools, { property: CLAUDE_PROPERTY }, need);
  const system = blocksOf(body.system);
  need(system.every(USER_BLOCKS.text), "the system text is blank");

  // The API joins messages of one role before it checks them.
  const turns = [];
  for (const message of body.messages) {
    onlyKeys(message, ["role", "content"], "a message", need);
    const blocks = blocksOf(message.content);
    need(blocks.length > 0, "a message has no content");
    if (turns.at(-1)?.role === message.role) turns.at(-1).blocks.push(...blocks);
    else turns.push({ role: message.role, blocks: [...blocks] });
  }
  for (const turn of turns) {
    const { role, blocks } = turn;
    const known = role === "user" ? USER_BLOCKS : ASSISTANT_BLOCKS;
    for (const block of blocks) need(known[block.type]?.(block), `bad ${block.type} block`);
    need(!blocks.some(isThought) || isThought(blocks[0]), "thinking does not open its message");
    need(!isThought(blocks.at(-1)), "a message ends in thinking");
    turn.calls = blocks.filter(({ type }) => type === "tool_use").map(({ id }) => id);
    turn.results = blocks.filter(({ type }) => type === "tool_result").map((block) => block.tool_use_id);
    need(
      blocks.slice(0, turn.results.length).every(({ type }) => type === "tool_result"),
      "results do not open their message",
    );
  }
  checkTurns(turns, { alternate: false }, need);

  const marked = [...(body.tools ?? []), ...system, ...turns.flatMap(({ blocks }) => blocks)];
  need(marked.filter((block) => block.cache_control).length <= 4, "more than four cache marks");
}
