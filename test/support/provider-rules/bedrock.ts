import {
  CLAUDE_PROPERTY,
  checkTools,
  checkTurns,
  hasText,
  isBase64,
  isOptionalCap,
  isRecord,
  isUnique,
  matches,
  NEVER_FORCED,
  onlyKeys,
  PLAIN_NAME,
} from "./common.js";
import { checkBytes, checkImages } from "./media.js";

const isSource = ({ bytes, s3Location }) => isBase64(bytes) || matches(/^s3:\/\//, s3Location?.uri);

const USER_BLOCKS = {
  text: hasText,
  cachePoint: ({ type }) => type === "default",
  image: ({ format, source }) => matches(/^(png|jpeg|gif|webp)$/, format) && isSource(source),
  video: ({ format, source }) => hasText(format) && isSource(source),
  audio: ({ format, source }) => hasText(format) && isSource(source),
  document: ({ format, name, source }) =>
    matches(/^(pdf|csv|docx?|xlsx?|html|txt|md)$/, format) &&
    matches(/^[A-Za-z0-9()[\] -]{1,200}$/, name) &&
    !name.includes("  ") &&
    isSource(source),
  toolResult: ({ content }) => content.length > 0 && content.every((block) => isBlock(block, USER_BLOCKS)),
};

const ASSISTANT_BLOCKS = {
  text: hasText,
  cachePoint: USER_BLOCKS.cachePoint,
  reasoningContent: ({ reasoningText, redactedContent }) =>
    isRecord(reasoningText) || isBase64(redactedContent),
  toolUse: ({ toolUseId, name, input }) =>
    matches(PLAIN_NAME, toolUseId) && matches(PLAIN_NAME, name) && isRecord(input),
};

function isBlock(block, known) {
  const [kind, ...others] = Object.keys(block);
  return others.length === 0 && known[kind]?.(block[kind]);
}

const membersOf = (blocks, kind) => blocks.filter((block) => kind in block).map((block) => block[kind]);

export function checkBedrock(body, need, model) {
  onlyKeys(
    body,
    ["toolConfig", "system", "messages", "inferenceConfig", "additionalModelRequestFields"],
    "the body",
    need,
  );
  need(isOptionalCap(body.inferenceConfig?.maxTokens), "an output cap below 1");
  const specs = body.toolConfig && membersOf(body.toolConfig.tools, "toolSpec");
  const tools = specs?.map(({ name, inputSchema, strict }) => ({ name, schema: inputSchema.json, strict }));
  checkTools(tools, /claude/.test(model) ? { property: CLAUDE_PROPERTY } : {}, need);
  need(specs?.every(({ description }) => description !== "") ?? true, "a description is empty");
  need(membersOf(body.system ?? [], "text").every(hasText), "the system text is blank");

  const { any, tool } = body.toolConfig?.toolChoice ?? {};
  need(!(any || tool) || !(NEVER_FORCED.test(model) || /llama/.test(model)), "a call cannot be forced");

  const isNova = /nova/.test(model);
  const plainModel = /llama|mistral/.test(model);
  const turns = body.messages.map(({ role, content }) => {
    need(content.length > 0, "a message has no content");
    for (const block of content) {
      need(
        isBlock(block, role === "user" ? USER_BLOCKS : ASSISTANT_BLOCKS),
        `bad ${Object.keys(block)} block`,
      );
    }
    const [texts, results] = [membersOf(content, "text"), membersOf(content, "toolResult")];
    need(membersOf(content, "document").length === 0 || texts.length > 0, "a document has no text beside it");
    need(
      !plainModel || results.length === 0 || texts.length === 0,
      "this model takes no text beside results",
    );
    need(!plainModel || results.every(({ status }) => !status), "this model takes no status");
    need(
      !content.some((block, at) => block.cachePoint && (content[at - 1]?.reasoningContent || at === 0)),
      "a cache mark is misplaced",
    );
    need(
      !isNova || content.every((block, at) => !block.cachePoint || content[at - 1].text),
      "Nova takes a mark only after text",
    );
    need(
      results.every(({ status, content: held }) => !status || held.every(({ text }) => text)),
      "a failed result holds more than text",
    );
    const ids = (list) => list.map(({ toolUseId }) => toolUseId);
    return { role, calls: ids(membersOf(content, "toolUse")), results: ids(results) };
  });
  checkTurns(turns, { alternate: true }, need);
  need(specs || turns.every(({ calls }) => calls.length === 0), "calls need a toolConfig");

  const blocks = body.messages.flatMap(({ content }) => content);
  const inResults = membersOf(blocks, "toolResult").flatMap(({ content }) => content);
  need(
    isUnique(membersOf([...blocks, ...inResults], "document").map(({ name }) => name)),
    "a document name repeats",
  );
  const held = (kind) => membersOf([...blocks, ...inResults], kind);
  need(held("document").length <= 5, "too many documents");
  checkImages(
    held("image").map(({ source }) => source.bytes),
    { most: 20, side: 8000, base64Length: 5 * 2 ** 20 },
    need,
  );
  checkBytes(body, 20e6, need);
  const marks = membersOf([...(body.system ?? []), ...blocks], "cachePoint").length;
  need(marks <= 4, "more than four cache marks");
  need(!plainModel || marks === 0, "this model takes no cache marks");
}
