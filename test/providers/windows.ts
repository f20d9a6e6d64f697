import { DEFAULT_LIMITS } from "../../src/core/limits.js";
import { parseExact } from "../../src/base/json.js";
import { startRuntime } from "../../src/runtime/runtime.js";
import { countTokens } from "../../src/runtime/usage/count-tokens.js";
import { openTurn, stepTurn } from "../../src/runtime/turns/index.js";
import { openStore } from "../../src/store/index.js";
import { faultsIn } from "../support/provider-rules.js";

/** The real runtime, with each window's body checked against its provider's rules, its limit and its count. */
export async function checkedWindows(t) {
  const runtime = startRuntime({ store: await openStore(), limits: DEFAULT_LIMITS });
  t.teardown(() => runtime.store.close());
  await runtime.versions.register("default", {});

  async function check({ json }) {
    const turn = parseExact(json);
    const { format, model, request, receipt } = turn;
    const faults = faultsIn(format, JSON.parse(json).request, model);
    const { inputTokens } = await countTokens(runtime, { format, model, request });
    if (inputTokens !== receipt.inputTokens)
      faults.push(`the receipt says ${receipt.inputTokens}, the body counts ${inputTokens}`);
    if (receipt.maxInputTokens > receipt.limitTokens) faults.push("the window is over its limit");
    if (faults.length > 0) throw new Error(`${format}: ${faults.join("; ")}`);
    return turn;
  }
  return {
    runtime,
    open: async (request) => check(await openTurn(runtime, request)),
    step: async (id, request) => check(await stepTurn(runtime, id, request)),
  };
}
