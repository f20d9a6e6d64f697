// What messages say, in any format, as lines that can be compared. It shares no code with the readers.

const sorted = (value) =>
  JSON.stringify(value, (key, member) => {
    if (member === null || key === "cache_control") return undefined;
    const isObject = typeof member === "object" && !Array.isArray(member);
    return isObject
      ? Object.fromEntries(Object.entries(camel(member)).sort(([a], [b]) => a.localeCompare(b)))
      : member;
  });

function canonical(value) {
  try {
    return sorted(typeof value === "string" ? JSON.parse(value) : value);
  } catch {
    return value;
  }
}

const camel = (part) =>
  Object.fromEntries(
    Object.entries(part).map(([key, value]) => [key.replace(/_(.)/g, (_, c) => c.toUpperCase()), value]),
  );

const isThinking = (part) => /thinking$|^reasoning$/.test(part.type) || part.reasoningContent || part.thought;
const call = (name, input) => [["call", `${name} ${canonical(input || {})}`]];
const answer = (content, failed) => [["result", failed ? "failed" : ""], ...partsIn(content)];

function sourceIn(part) {
  const held =
    part.source ?? part.image ?? part.document ?? part.video ?? part.file ?? part.inlineData ?? part.fileData;
  const { data, bytes, url, fileId, fileUri, fileData, fileUrl, imageUrl, documentUrl, s3Location } = camel(
    held?.source ?? held ?? part,
  );
  const source =
    data ??
    bytes ??
    url ??
    fileId ??
    fileUri ??
    fileData ??
    fileUrl ??
    imageUrl?.url ??
    imageUrl ??
    documentUrl ??
    s3Location?.uri;
  const isMedia = held || /^(image_url|input_image|input_file|document_url)$/.test(part.type);
  return (
    isMedia &&
    source
      ?.replace(/^data:.*?,/, "")
      .replaceAll("-", "+")
      .replaceAll("_", "/")
  );
}

function partsIn(content) {
  return [content ?? []].flat().flatMap((given) => {
    if (typeof given === "string") return [["text", given]];
    const part = camel(given);
    const { type, toolUse, toolResult, functionCall, functionResponse } = part;
    if (isThinking(part) || part.cachePoint) return [];
    if (typeof part.text === "string")
      return [
        ["text", part.text],
        ...(part.citations ?? part.annotations ?? []).map((each) => ["block", sorted(each)]),
      ];
    if (type === "tool_use" || type === "function_call") return call(part.name, part.input ?? part.arguments);
    if (part.function) return call(part.function.name, part.function.arguments);
    if (toolUse ?? functionCall)
      return call((toolUse ?? functionCall).name, toolUse?.input ?? functionCall.args);
    if (type === "tool_result" || type === "function_call_output")
      return answer(part.content ?? part.output, part.isError);
    if (toolResult) return answer(toolResult.content, toolResult.status === "error");
    if (functionResponse)
      return answer([canonical(functionResponse.response), ...(functionResponse.parts ?? [])]);
    if ("json" in part) return [["text", JSON.stringify(part.json)]];
    return [sourceIn(part) ? ["media", sourceIn(part)] : ["block", sorted(part)]];
  });
}

const ROLES = { model: "assistant", tool: "user" };

/** All but thinking. Texts that touch are one line, with no white space, since formats split them differently. */
export function meaningOf(messages) {
  const lines = [];
  for (const message of messages) {
    const role = ROLES[message.role] ?? message.role ?? "item";
    const body = [
      message.content ?? message.parts ?? [],
      message.refusal ?? [],
      message.tool_calls ?? [],
    ].flat();
    const isMessage = message.role !== undefined && message.type !== "additional_tools";
    for (const [kind, said] of message.role === "tool" ? answer(body) : partsIn(isMessage ? body : message)) {
      const text = kind === "text" ? said.replace(/\s/g, "") : said;
      if (kind === "text" && lines.at(-1)?.startsWith(`${role} text `)) lines[lines.length - 1] += text;
      else if (kind !== "text" || text !== "") lines.push(`${role} ${kind} ${text}`);
    }
  }
  return lines;
}
