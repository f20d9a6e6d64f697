import { JsonObject } from "../../../schemas/common.js";
import type { ModelAnswer } from "../../../schemas/studio.js";
import type { Turn } from "../../../schemas/turn.js";
import { parseExact, stringifyExact } from "../../base/json.js";
import { defectAt } from "../../core/defect.js";
import { readUsage } from "../../providers/counting/usage.js";
import { providerFor } from "../../providers/index.js";
import { readResponse } from "../../providers/openai-chat/stream.js";
import { Field } from "../../providers/read/field.js";
import { ask, type UpstreamSettings } from "../../upstream/index.js";
import type { Call } from "../access.js";
import type { Runtime } from "../runtime.js";
import { answerAgain } from "../turns/answer.js";
import { addModelCall, readModelCalls } from "../turns/model-calls.js";
import { RecordedTurn } from "../turns/recorded.js";

/** An OpenAI-compatible endpoint: its base, or the whole `/chat/completions` URL. */
export interface ModelEndpoint extends Omit<UpstreamSettings, "apps"> {
  /** Sent in place of the turn's own model. */
  readonly name?: string;
}

const WORDING = { name: "The model's endpoint", urlSetting: "--model-url", keySetting: "MULLION_MODEL_KEY" };
const TIMEOUT_MS = 120_000;
const FORMAT = "openai-chat";

/** Sends the latest window of a recorded turn to the operator's model, unless that has answered it already. */
export async function askModel(
  runtime: Runtime,
  model: ModelEndpoint,
  id: string,
  call: Call,
  callerLeft: AbortSignal,
): Promise<ModelAnswer> {
  const turn = await RecordedTurn.find(runtime, id, call);
  const step = turn.stored.latestStep;
  const known = (await readModelCalls(runtime, id)).find((each) => each.step === step && each.answer);
  if (known?.answer) return known.answer;

  const body = await latestBody(turn);
  const name = model.name ?? body.model;
  const startedAt = runtime.now();
  const { message, ...said } = await ask(runtime.upstreams.reach(model, WORDING), {
    format: FORMAT,
    model: String(name),
    body: stringifyExact({ ...body, model: name }),
    read: readCompletion,
    timeoutMs: model.timeoutMs ?? TIMEOUT_MS,
    signal: callerLeft,
  });
  const { content = "", toolCalls = [] } = said.messages[0] ?? {};
  // Another model's bill, reported for this turn, would skew its own model's calibration.
  const usage = name === body.model && said.usage?.inputTokens ? said.usage : undefined;
  const answer = {
    step,
    content,
    toolCalls: [...toolCalls],
    message,
    finishReason: said.finishReason,
    usage,
  };
  await addModelCall(runtime, id, startedAt, { step, ending: "complete", status: 200, ...said, answer });
  return answer;
}

async function latestBody({ stored, latest }: RecordedTurn): Promise<Readonly<Record<string, unknown>>> {
  if (latest.record.target.format !== FORMAT) {
    const advice = "The endpoint takes openai-chat bodies. Run the turn with that format.";
    throw defectAt("format-unsupported", "/turn", advice);
  }
  const { request, requestJson = "" } = (await answerAgain(stored, latest)).toData() as Turn;
  return request ?? JsonObject.parse(parseExact(requestJson));
}

function readCompletion(completion: unknown) {
  const { reply, finishReason } = readResponse(new Field(completion, ""));
  const message = JsonObject.parse(reply[0]?.message);
  const messages = providerFor(FORMAT).readMessages([{ role: "assistant", ...message }], "");
  return { message, messages, finishReason, usage: readUsage(FORMAT, completion) };
}
