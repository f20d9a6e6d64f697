import { parseExact, stringifyExact } from "../../src/base/json.js";
import { faultsIn } from "../support/provider-rules.js";
import { startService } from "../support/service.js";

/**
 * The service, with each window's body checked against its provider's rules, its limit and its count. A
 * refusal is thrown with the problem's fields. `unchecked` gives a window whose settings the rules don't know.
 */
export async function checkedWindows(t, definition = {}) {
  const service = await startService(t);
  // Parsing rounds long numbers, which would change a count.
  const texts = new WeakMap();
  async function send(method, url, request) {
    const { status, body, text } = await service.send(method, url, request);
    if (status >= 400) throw Object.assign(new Error(body.detail), body);
    if (body) texts.set(body, text);
    return body;
  }
  await send("PUT", "/apps/default", definition);

  async function check(turn) {
    const { format, model, request, receipt } = turn;
    const faults = faultsIn(format, request, model);
    const { inputTokens } = await send(
      "POST",
      "/tokens",
      stringifyExact({ format, model, request: parseExact(texts.get(turn)).request }),
    );
    if (inputTokens !== receipt.inputTokens)
      faults.push(`the receipt says ${receipt.inputTokens}, the body counts ${inputTokens}`);
    if (receipt.maxInputTokens > receipt.limitTokens) faults.push("the window is over its limit");
    if (faults.length > 0) throw new Error(`${format}, ${model}: ${faults.join("; ")}`);
    return turn;
  }
  const unchecked = (request) => send("POST", "/turns", { brief: "Hi", ...request });
  return {
    send,
    unchecked,
    open: async (request) => check(await unchecked(request)),
    step: async (id, request) => check(await send("POST", `/turns/${id}/steps`, request)),
    finish: (id, request) => send("POST", `/turns/${id}/finish`, request),
    refusal: async (request) => (await service.post("/turns", { brief: "Hi", ...request })).body,
  };
}

export const repairsOf = ({ receipt }) => receipt.repairs.map(({ code }) => code);
export const warningsOf = ({ receipt }) => receipt.warnings.map(({ code }) => code);
