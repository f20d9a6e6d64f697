import { z } from "zod";
import { isObject, type JsonObject } from "../../base/json.js";
import { letOthersRun } from "../../base/pace.js";
import type { Message, ToolCall, ToolSpec } from "../../core/message.js";
import { pairCalls, withAnswered } from "../../core/pairing.js";
import type { BuiltinName } from "../../core/settings.js";
import type { Catalogue } from "../../window/catalogue/catalogue.js";
import type { Plan } from "../../window/plan.js";
import { type AskingTurn, type Builtin, type BuiltinResult, failure } from "./builtin.js";
import { findTools } from "./find-tools.js";
import { readResult } from "./read-result.js";
import { readSkill } from "./read-skill.js";
import { searchHistory } from "./search-history.js";

const BUILTINS: Readonly<Record<BuiltinName, Builtin>> = {
  read_result: readResult,
  read_skill: readSkill,
  search_history: searchHistory,
  find_tools: findTools,
};

const SPECS = new Map(
  Object.entries(BUILTINS).map(([name, { description, arguments: schema }]) => {
    const { $schema: _draft, ...inputSchema } = z.toJSONSchema(schema, {
      io: "input",
      override: withoutMaximum,
    });
    return [name, { name, description, inputSchema: inputSchema as JsonObject, builtin: true }];
  }),
);

// zod bounds every integer, which tells a model nothing and costs tokens.
function withoutMaximum({ jsonSchema }: { jsonSchema: { maximum?: number } }): void {
  delete jsonSchema.maximum;
}

export function builtinSpecs({ settings }: Plan, catalogue?: Catalogue): ToolSpec[] {
  return [...new Set(settings.builtins)].flatMap((name) => {
    const spec = SPECS.get(name);
    const more = catalogue && BUILTINS[name].describeCatalogue?.(catalogue);
    return spec && more ? { ...spec, description: `${spec.description} ${more}` } : (spec ?? []);
  });
}

// Each answer may be a page of thousands of tokens, and may read the store.
const ANSWERS_A_STEP = 32;

/** A step's messages, with an answer after each call to a built-in that came with none. */
export async function withBuiltinAnswers(
  messages: readonly Message[],
  turn: AskingTurn,
): Promise<readonly Message[]> {
  const offered: readonly string[] = turn.plan.settings.builtins ?? [];
  if (offered.length === 0) return messages;

  const answered = [...messages];
  let [calledAt, position, answers] = [0, 0, 0];
  for (const [{ seq }, call] of withAnswered(pairCalls({ firstSeq: 0, messages }, []))) {
    [calledAt, position] = call ? [calledAt, position + 1] : [seq, 0];
    // Pairing gives a call with no result one of its own, under the call's `seq`.
    if (!call || seq !== calledAt || !offered.includes(call.name)) continue;
    const result =
      answers < ANSWERS_A_STEP
        ? await answer(call, turn)
        : failure(`Make at most ${ANSWERS_A_STEP} such calls at once.`);
    // In call order, among the results that follow its message.
    const first = answered.indexOf(messages[calledAt] as Message) + 1;
    let at = first;
    while (at < first + position - 1 && answered[at]?.role === "tool") at++;
    const { content, ...rest } = result;
    answered.splice(at, 0, { role: "tool", content, toolCallId: call.id, ...rest });
    if (++answers < ANSWERS_A_STEP) await letOthersRun();
  }
  return answered;
}

async function answer(call: ToolCall, turn: AskingTurn): Promise<BuiltinResult> {
  const builtin = BUILTINS[call.name as BuiltinName];
  const given = builtin?.arguments.safeParse(readArguments(call.arguments));
  if (builtin && given?.success) return builtin.answer(given.data, turn);
  const faults =
    given?.error?.issues.map(({ path, message }) => `${path.join(".") || "arguments"}: ${message}.`) ?? [];
  return failure(
    `${faults.join(" ")} Call ${call.name} with a JSON object of this schema: ${JSON.stringify(SPECS.get(call.name)?.inputSchema)}`,
  );
}

/** Models that must fill every field send `null` for one that they mean to leave out. */
function readArguments(json: string): unknown {
  try {
    const value: unknown = JSON.parse(json);
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).filter(([, member]) => member !== null))
      : value;
  } catch {
    return json;
  }
}
