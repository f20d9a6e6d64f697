import type { Feedback, FeedbackRequest } from "../../../schemas/usage.js";
import { defectAt } from "../../core/defect.js";
import { notFound } from "../../core/not-found.js";
import type { StoredFeedback } from "../../store/contract/usage.js";
import { type Call, mayTouch } from "../access.js";
import type { Runtime } from "../runtime.js";

const NAMES_A_TURN = 100;

/** Rates a turn. Feedback of the same name is replaced, so a user can change their mind and a retry adds nothing. */
export async function addFeedback(
  runtime: Runtime,
  id: string,
  request: FeedbackRequest,
  call?: Call,
): Promise<Feedback> {
  const { turns, usage } = runtime.store;
  const turn = await turns.readEnds(id);
  const feedback = { ...request, createdAt: runtime.now() };
  const outcome =
    turn && mayTouch(call, turn.app)
      ? await usage.putFeedback({ ...feedback, turnId: id, most: NAMES_A_TURN })
      : "missing";
  if (outcome === "missing") throw notFound("turn", id);
  if (outcome === "full") {
    const message = `This turn has feedback under ${NAMES_A_TURN} names, which is the most. Use one of those.`;
    throw defectAt("request-invalid", "/name", message);
  }
  return describe(feedback);
}

/** By name. The caller has found the turn already. */
export async function readFeedback({ store }: Runtime, id: string): Promise<Feedback[]> {
  return (await store.usage.readFeedback(id)).map(describe);
}

function describe({ createdAt, ...given }: StoredFeedback): Feedback {
  return { ...given, createdAt: new Date(createdAt).toISOString() };
}
