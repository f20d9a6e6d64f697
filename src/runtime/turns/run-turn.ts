import { fit } from "../../window/fit.js";
import type { TurnInputs } from "../../window/inputs.js";
import { prepare } from "../../window/prepare/prepare.js";
import { type Reply, write } from "../../window/write/write.js";

/** The five steps that make a window. An opening, a step and a replay each bring the first and the last. */
export async function runTurn<Inputs extends TurnInputs, Result>(
  load: () => Promise<Inputs>,
  record: (inputs: Inputs, reply: Reply) => Promise<Result>,
): Promise<Result> {
  const inputs = await load();
  const prepared = await prepare(inputs);
  const window = fit(prepared);
  const reply = write(window);
  return record(inputs, reply);
}
