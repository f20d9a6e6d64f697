import { fileURLToPath } from "node:url";
import t from "tap";
import ts from "typescript";
import { needsData, readDataLines } from "../support/needs.js";
import { assistant, call, calling, FIND, FORMATS, image, LOOP, MODELS, pdf, read, user } from "./samples.js";
import { REPLIES } from "./signed-replies.js";
import { checkedWindows } from "./windows.js";

const TYPES = {
  "openai-chat": 'import("openai").OpenAI.ChatCompletionCreateParamsNonStreaming',
  "openai-responses": 'import("openai").OpenAI.Responses.ResponseCreateParamsNonStreaming',
  anthropic: 'import("@anthropic-ai/sdk").Anthropic.MessageCreateParamsNonStreaming',
  gemini: 'import("@google/genai").GenerateContentParameters',
  bedrock: 'import("@aws-sdk/client-bedrock-runtime").ConverseCommandInput',
};

/** A statement that gives the body to its SDK's type, after the steps that docs/providers.md shows. */
function statement({ format, model, request }) {
  let argument = request;
  if (format === "bedrock") argument = { modelId: model, ...request };
  if (format === "gemini") {
    const { contents, generationConfig, ...config } = request;
    argument = { model, contents, config: { ...config, ...generationConfig } };
  }
  const literal = JSON.stringify(argument)
    .replace(/"(bytes|redactedContent)":"[^"]*"/g, "$1: new Uint8Array()")
    .replace('"language":"PYTHON"', "language: Language.PYTHON")
    .replace('"mode":"ANY"', "mode: FunctionCallingConfigMode.ANY");
  return `(${literal}) satisfies ${TYPES[format]};`;
}

/** The compiler's complaints, by statement. */
function typeErrors(statements) {
  const path = fileURLToPath(new URL("bodies.generated.ts", import.meta.url));
  const source = [...statements, 'import { FunctionCallingConfigMode, Language } from "@google/genai";'].join(
    "\n",
  );
  const options = {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    lib: ["lib.es2023.d.ts"],
    types: [],
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) => (name === path ? source : readFile(name));
  const program = ts.createProgram([path], options, host);
  const errors = statements.map(() => []);
  for (const { start, messageText } of ts.getPreEmitDiagnostics(program, program.getSourceFile(path))) {
    errors[source.slice(0, start).split("\n").length - 1].push(
      ts.flattenDiagnosticMessageText(messageText, " "),
    );
  }
  return errors;
}

t.test("bodies type-check against the official SDKs", needsData(), async (t) => {
  const { open, step } = await checkedWindows(t);
  const real = readDataLines("tools.jsonl").map(({ name, description, inputSchema }, n) => ({
    name: `${name}${n}`,
    description,
    inputSchema,
  }));
  const history = [assistant("Hello"), user("", { name: "Ada", attachments: [image, pdf] }), ...LOOP];
  const answer = { role: "tool", toolCallId: "c1", content: "Failed", isError: true, attachments: [image] };

  const turns = [];
  for (const format of FORMATS) {
    const using = { format, model: MODELS[format], brief: "Hi" };
    for (const tools of [[], real.slice(0, 75), real.slice(75)])
      turns.push(await open({ ...using, history, tools }));
    const cached = await open({ ...using, history, tools: [FIND], layout: "cache" });
    // Chat's signed reply is another vendor's, with fields that OpenAI's types lack.
    const reply = format === "openai-chat" ? [calling(call("c1"))] : read(format, ...REPLIES[format]);
    turns.push(cached, await step(cached.id, { messages: [...reply, answer] }));
  }
  const spoiled = turns
    .map((turn) => ({ ...turn, request: { ...turn.request, stray: 1 } }))
    .filter((_, n) => n % 5 === 0);
  for (const format of FORMATS) {
    const model = format.startsWith("openai") ? "gpt-5.6" : MODELS[format];
    const tools = [{ name: "find", strict: true }];
    const settings = { toolChoice: { mode: "tool", name: "find" }, layout: "cache", cacheTtl: "1h" };
    const { id, ...opened } = await open({ format, model, history, tools, ...settings });
    turns.push(opened, await step(id, { messages: [calling(call("c1")), answer] }));
  }

  const errors = typeErrors([...turns, ...spoiled].map(statement));
  turns.forEach(({ format }, n) => t.strictSame(errors[n], [], format));
  spoiled.forEach(({ format }, n) =>
    t.match(errors[turns.length + n].join(), "stray", `${format}: the check can fail`),
  );
});
