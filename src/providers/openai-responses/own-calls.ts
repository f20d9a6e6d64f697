import type { JsonObject } from "../../base/json.js";
import { membersOf } from "../../core/schema-walk.js";

/**
 * A kind of item that asks the caller to act, and is no function call. It is stored as an ordinary call, so
 * that it is paired, folded and sent to other providers like any other.
 */
export interface OwnCall {
  /** The tool's name, where the item has none. */
  readonly name?: string;
  /** The members that are its arguments. A lone string is stored as it is, and others as a JSON object. */
  readonly input: string | readonly string[];
  readonly idKey?: string;
  readonly answer: string;
  readonly answerIdKey?: string;
  /** The answer's members for a result of plain text. Absent where text cannot answer it. */
  readonly fromText?: (text: string, failed: boolean) => JsonObject;
  /** Whether a function's output may answer it too. */
  readonly takesFunctionOutput?: true;
}

export const asOutput = (output: string): JsonObject => ({ output });

export const OWN_CALLS: ReadonlyMap<unknown, OwnCall> = new Map<string, OwnCall>([
  ["custom_tool_call", { input: "input", answer: "custom_tool_call_output", fromText: asOutput }],
  [
    "shell_call",
    {
      name: "shell",
      input: ["action"],
      answer: "shell_call_output",
      fromText: (stdout, failed) => ({
        output: [{ stdout, stderr: "", outcome: { type: "exit", exit_code: failed ? 1 : 0 } }],
      }),
    },
  ],
  [
    "local_shell_call",
    {
      name: "local_shell",
      input: ["action"],
      answer: "local_shell_call_output",
      answerIdKey: "id",
      fromText: asOutput,
    },
  ],
  [
    "apply_patch_call",
    {
      name: "apply_patch",
      input: ["operation"],
      answer: "apply_patch_call_output",
      fromText: (output, failed) => ({ status: failed ? "failed" : "completed", output }),
    },
  ],
  ["computer_call", { name: "computer", input: ["action", "actions"], answer: "computer_call_output" }],
  [
    "tool_search_call",
    { name: "tool_search", input: ["arguments"], answer: "tool_search_output", takesFunctionOutput: true },
  ],
  [
    "mcp_approval_request",
    { input: "arguments", idKey: "id", answer: "mcp_approval_response", answerIdKey: "approval_request_id" },
  ],
]);

export const OWN_ANSWERS: ReadonlyMap<unknown, OwnCall> = new Map(
  [...OWN_CALLS.values()].map((kind) => [kind.answer, kind]),
);

export const isCall = (type: unknown): boolean => type === "function_call" || OWN_CALLS.has(type);
export const isResult = (type: unknown): boolean => type === "function_call_output" || OWN_ANSWERS.has(type);

/** A shell and a tool search can also run at the provider. Their calls and answers are then its own work. */
export function runsAtProvider(items: readonly JsonObject[]): (item: JsonObject) => boolean {
  const inContainer = ({ environment }: JsonObject) =>
    String(membersOf(environment).type).startsWith("container");
  const shells = new Set(items.filter(inContainer).map((item) => item.call_id));
  return ({ type, call_id: id, execution }) =>
    String(type).startsWith("tool_search_")
      ? execution !== "client"
      : String(type).startsWith("shell_call") && shells.has(id);
}
