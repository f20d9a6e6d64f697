import type { ModelCall } from "../../../../schemas/model-call.js";
import { figure } from "../../text/format.js";
import type { TurnHead } from "./use-turn.js";

const ENDINGS = new Map([
  ["complete", "was answered in full"],
  ["refused", "was refused by the upstream"],
  ["failed", "failed at the upstream"],
  ["unreachable", "did not reach the upstream"],
  ["stalled", "stalled, and was given up"],
  ["broken", "broke off before its end"],
  ["unreadable", "got a reply that could not be read"],
  ["client-left", "was ended by its client"],
  ["shutdown", "was ended by the server stopping"],
]);

/** The providers' words for it. */
const AT_THE_CAP = new Set(["length", "max_tokens", "max_output_tokens", "MAX_TOKENS"]);

const hitTheCap = ({ finishReason = "" }: ModelCall): boolean => AT_THE_CAP.has(finishReason);

/** How the turn's latest call to a model ended, where Mullion made it. */
export function CallEnding({
  turn,
  onlyTrouble = false,
}: {
  turn: Pick<TurnHead, "modelCalls">;
  onlyTrouble?: boolean;
}) {
  const call = turn.modelCalls?.at(-1);
  if (!call) return null;
  const { ending, status, detail, ms } = call;
  const wentWell = ending === "complete" && !hitTheCap(call);
  if (wentWell && onlyTrouble) return null;
  const how = hitTheCap(call)
    ? "hit the output cap, so the answer is cut short"
    : (ENDINGS.get(ending) ?? `ended as ${ending}`);
  return (
    <p className={wentWell ? "hint" : "note warn"}>
      The last call to the model {how} ({status !== undefined && `status ${status}, `}
      {figure(ms)} ms). {detail}
    </p>
  );
}
