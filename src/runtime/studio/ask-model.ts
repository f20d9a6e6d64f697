import { z } from "zod";
import { JsonObject } from "../../../schemas/common.js";
import type { ModelAnswer } from "../../../schemas/studio.js";
import type { RecordedTurn } from "../../../schemas/turn.js";
import { parseExact, stringifyExact } from "../../base/json.js";
import { defectAt } from "../../core/defect.js";
import { ask, Upstreams, type UpstreamSettings } from "../../upstream/index.js";
import type { Call } from "../access.js";
import type { Runtime } from "../runtime.js";
import { readTurn } from "../turns/index.js";

/** An OpenAI-compatible endpoint: its base, or the whole `/chat/completions` URL. */
export interface ModelEndpoint extends Omit<UpstreamSettings, "apps"> {
  /** Sent in place of the turn's own model. */
  readonly name?: string;
}

const WORDING = { name: "The model's endpoint", urlSetting: "--model-url", keySetting: "MULLION_MODEL_KEY" };
const TIMEOUT_MS = 120_000;

const Completion = z.object({
  choices: z.tuple([z.object({ message: JsonObject })], z.unknown()),
  usage: z
    .object({
      prompt_tokens: z.int().min(1),
      completion_tokens: z.int().min(0).optional(),
      prompt_tokens_details: z.object({ cached_tokens: z.int().min(0).optional() }).nullish(),
    })
    .optional()
    .catch(undefined),
});

const AssistantMessage = z.object({
  content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).nullish(),
  refusal: z.string().nullish(),
  tool_calls: z
    .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
    .nullish(),
});

function readAnswer(reply: unknown): Omit<ModelAnswer, "step"> {
  const { choices, usage } = Completion.parse(reply);
  const { message } = choices[0];
  const { content, refusal, tool_calls: calls } = AssistantMessage.parse(message);
  return {
    content: Array.isArray(content)
      ? content.map((part) => part.text ?? "").join("")
      : (content ?? refusal ?? ""),
    toolCalls: (calls ?? []).map((call) => ({ id: call.id, ...call.function })),
    message,
    usage: usage && {
      inputTokens: usage.prompt_tokens,
      outputTokens: usage.completion_tokens,
      cachedTokens: usage.prompt_tokens_details?.cached_tokens,
    },
  };
}

/** Sends the latest window of a recorded turn to the operator's model. Nothing is recorded. */
export async function askModel(
  runtime: Runtime,
  model: ModelEndpoint,
  id: string,
  call: Call,
  callerLeft: AbortSignal,
): Promise<ModelAnswer> {
  const turn = parseExact((await readTurn(runtime, id, call)).json) as RecordedTurn;
  const { format, request, requestJson } = turn.steps.at(-1) ?? turn;
  if (format !== "openai-chat") {
    const advice = "The endpoint takes openai-chat bodies. Run the turn with that format.";
    throw defectAt("format-unsupported", "/turn", advice);
  }
  const body = request ?? JsonObject.parse(parseExact(requestJson!));
  const name = model.name ?? body.model;
  const { usage, ...answer } = await ask(new Upstreams().reach(model, WORDING), {
    format: "openai-chat",
    model: String(name),
    body: stringifyExact({ ...body, model: name }),
    read: readAnswer,
    timeoutMs: model.timeoutMs ?? TIMEOUT_MS,
    signal: callerLeft,
  });
  // Another model's bill, reported for this turn, would skew its own model's calibration.
  return { step: turn.steps.length, ...answer, usage: name === body.model ? usage : undefined };
}
