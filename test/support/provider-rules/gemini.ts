import {
  checkTools,
  checkTurns,
  hasText,
  isBase64,
  isOptionalCap,
  isRecord,
  matches,
  onlyKeys,
  same,
} from "./common.js";

const NAME = /^[A-Za-z_][A-Za-z0-9_.:-]{0,63}$/;

const PARTS = {
  text: hasText,
  inlineData: ({ mimeType, data, displayName }) => hasText(mimeType) && isBase64(data) && !displayName,
  fileData: ({ fileUri }) => hasText(fileUri),
  functionCall: ({ name, args = {} }) => matches(NAME, name) && isRecord(args),
  functionResponse: ({ name, response }) => matches(NAME, name) && isRecord(response),
  toolCall: isRecord,
  toolResponse: isRecord,
  executableCode: isRecord,
  codeExecutionResult: isRecord,
};

const membersOf = (content, kind) =>
  (content?.parts ?? []).filter((part) => part[kind]).map((part) => part[kind]);

export function checkGemini(body, need, model) {
  onlyKeys(
    body,
    ["systemInstruction", "tools", "toolConfig", "contents", "generationConfig"],
    "the body",
    need,
  );
  need(isOptionalCap(body.generationConfig?.maxOutputTokens), "an output cap below 1");
  need(body.systemInstruction?.parts.every(({ text }) => hasText(text)) ?? true, "the system text is blank");
  need(!/gemma-3/.test(model) || !body.systemInstruction, "this model takes no system text");
  const declared = body.tools?.find((tool) => tool.functionDeclarations)?.functionDeclarations;
  const tools = declared?.map(({ name, parametersJsonSchema }) => ({ name, schema: parametersJsonSchema }));
  checkTools(tools, { name: NAME, most: 512 }, need);

  const third = /gemini-3/.test(model);
  const turnStart = body.contents.findLastIndex(
    ({ role, parts }) => role === "user" && !parts[0]?.functionResponse,
  );
  const turns = body.contents.map((content, index) => {
    const { role, parts } = content;
    need(role === "user" || role === "model", `unknown role ${role}`);
    need(parts.length > 0, "a message has no content");
    for (const { thought: _, thoughtSignature: __, mediaResolution: ___, ...part } of parts) {
      const [kind, ...others] = Object.keys(part);
      need(others.length === 0 && PARTS[kind]?.(part[kind]), `bad ${kind} part`);
    }

    const results = membersOf(content, "functionResponse");
    const asked = membersOf(body.contents[index - 1], "functionCall");
    need(results.length === 0 || results.length === parts.length, "results share their message");
    need(
      same(
        results.map(({ name }) => name),
        asked.map(({ name }) => name),
      ),
      "results and calls differ in name",
    );
    need(
      !/gemini-[12]/.test(model) || results.every((result) => !result.parts),
      "this model takes no media in results",
    );
    const firstCall = parts.find((part) => part.functionCall);
    if (third && firstCall && index > turnStart) need(firstCall.thoughtSignature, "a call has no signature");

    need(!firstCall || body.contents[index - 1]?.role === "user", "a call follows no user turn");

    const calls = membersOf(content, "functionCall");
    const ids = (list, at) => list.map(({ id }, place) => id ?? `${at}.${place}`);
    return { role, calls: ids(calls, index), results: ids(results, index - 1) };
  });
  checkTurns(turns, { alternate: false }, need);
}
