import { modelAttributes, usageAttributes } from "../../base/gen-ai-spans.js";
import { type Attributes, traced } from "../../base/tracing.js";
import type { Usage } from "../../core/usage.js";
import type { TurnInputs } from "../../window/inputs.js";
import type { Plan } from "../../window/plan.js";
import type { Reply } from "../../window/write/write.js";
import type { Call } from "../access.js";
import { runTurn } from "../turns/run-turn.js";

// Spans name what the definition and the operator name. Sessions, subjects, tags and all text are users'.
function turnAttributes(id: string, { version, agentName, target }: Plan): Attributes {
  return {
    ...modelAttributes(target.format, target.model),
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": agentName,
    "mullion.app": version.app,
    "mullion.version": version.version,
    "mullion.turn.id": id,
  };
}

/** `runTurn` as a span. `usage` is what the caller reports of the call before, unless the gateway made that call. */
export function runTracedTurn<Inputs extends TurnInputs, Result>(
  name: "mullion.turn" | "mullion.step",
  { call, usage }: { readonly call?: Call; readonly usage?: () => Usage | undefined },
  load: () => Promise<Inputs>,
  record: (inputs: Inputs, reply: Reply) => Promise<Result>,
): Promise<Result> {
  return traced({ name, traceparent: call?.traceparent }, (span) =>
    runTurn(load, (inputs, reply) => {
      const { id, plan, step = 0 } = inputs;
      const { inputTokens, limitTokens, cache, history, warnings } = reply.receipt;
      span?.set({
        ...turnAttributes(id, plan),
        ...(!plan.client && usageAttributes(usage?.())),
        "gen_ai.request.max_tokens": plan.budget.outputTokens,
        "mullion.step": step,
        "mullion.input_tokens": inputTokens,
        "mullion.limit_tokens": limitTokens,
        "mullion.reused_tokens": cache.reusedTokens,
        "mullion.dropped_messages": history.dropped,
        "mullion.warnings": warnings.map(({ code }) => code),
      });
      return record(inputs, reply);
    }),
  );
}

/** The write of a finish, as a span. */
export function tracedFinish<Result>(
  { id, plan, call, usage }: { id: string; plan: Plan; call?: Call; usage?: Usage },
  write: () => Promise<Result>,
): Promise<Result> {
  return traced({ name: "mullion.finish", traceparent: call?.traceparent }, (span) => {
    span?.set({ ...turnAttributes(id, plan), ...(!plan.client && usageAttributes(usage)) });
    return write();
  });
}
