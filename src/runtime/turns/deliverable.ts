import { under } from "../../core/admit.js";
import { Defect, defectAt, defectFrom } from "../../core/defect.js";
import type { Check } from "../../core/definition.js";
import { type Deliverable, deliveredIn, DELIVERY_TOOL } from "../../core/delivery.js";
import { parseExact } from "../../base/json.js";
import type { Limits } from "../../core/limits.js";
import type { Message } from "../../core/message.js";
import { compileSchema } from "../../definition/index.js";
import { paced } from "../../base/pace.js";

/** The check of a deliverable. A bad schema is refused when the turn opens, before a model has been paid. */
export async function checkFor({ schema }: Deliverable, limits: Limits): Promise<Check> {
  try {
    return await paced(compileSchema(schema, limits));
  } catch (error) {
    if (!(error instanceof Defect) || error.defect === "too-large") throw error;
    const issues = under("/deliverable/schema", error.issues);
    throw defectFrom("request-invalid", "The deliverable's schema is not a valid JSON Schema.", issues);
  }
}

/** The checked result: the one given, or else the arguments of the model's last call to deliver one. */
export async function checkDelivered(
  asked: Deliverable | undefined,
  given: unknown,
  loop: readonly Message[],
  limits: Limits,
): Promise<unknown> {
  const isGiven = given !== undefined && given !== null;
  if (!asked) {
    if (!isGiven) return undefined;
    throw defectAt(
      "request-invalid",
      "/deliverable",
      "This turn asked for no deliverable. Leave the field out.",
    );
  }
  const check = await checkFor(asked, limits);
  const checked = check(isGiven ? given : deliveredIn(lastSubmission(loop), asked));
  if ("value" in checked) return checked.value;
  const lead =
    "The deliverable does not match its schema. The turn is still open: give the model these faults in a step.";
  throw defectFrom("deliverable-invalid", lead, under("/deliverable", checked.issues));
}

function lastSubmission(loop: readonly Message[]): unknown {
  const call = loop
    .flatMap(({ toolCalls }) => toolCalls ?? [])
    .findLast(({ name }) => name === DELIVERY_TOOL);
  const refusal = (why: string): Defect =>
    defectAt(
      "deliverable-invalid",
      "/deliverable",
      `${why} Send it as deliverable, or ask the model again in a step.`,
    );
  if (!call)
    throw refusal(`This turn asked for a deliverable, and the model has not called ${DELIVERY_TOOL}.`);
  try {
    return parseExact(call.arguments);
  } catch {
    throw refusal(`The arguments of the last ${DELIVERY_TOOL} call are not JSON.`);
  }
}
