import type { TurnRequest } from "../../../../schemas/turn.js";
import { type JsonObject, pretty, readObject } from "../../text/json.js";
import type { TurnHead } from "../turn/use-turn.js";

/** What is typed in the form. `scope` and `agent` are absent until chosen, and then follow the definition. */
export interface RunInput {
  readonly version: string;
  readonly agent?: string;
  readonly scope?: string;
  readonly brief: string;
  readonly subject: string;
  readonly session: string;
  readonly format: string;
  readonly model: string;
  /** Any other fields of the request, as JSON. */
  readonly others: string;
}

export const BLANK_INPUT: RunInput = {
  version: "live",
  brief: "",
  subject: "",
  session: "",
  format: "",
  model: "",
  others: "",
};

/** Whether Studio opened the turn in order to ask the model. It goes on with no other. */
export const isConversation = ({ tags }: Pick<TurnHead, "tags">): boolean => tags?.studio === "conversation";

/** A recorded turn's request, without its session: a trial must not write into a real conversation. */
export function inputFrom(turn: TurnHead): RunInput {
  const {
    app: _app,
    session: _session,
    version,
    agent,
    scope,
    brief,
    subject,
    format,
    model,
    tags: { studio: _studio, ...tags } = {},
    ...fields
  } = turn.input as TurnRequest;
  const others = { ...fields, ...(Object.keys(tags).length > 0 && { tags }) };
  return {
    version: version ?? "live",
    agent: agent ?? "",
    scope: scope ? pretty(scope) : undefined,
    brief: brief ?? "",
    subject: subject ?? "",
    session: "",
    format: format ?? "",
    model: model ?? "",
    others: Object.keys(others).length > 0 ? pretty(others) : "",
  };
}

function objectIn(label: string, text: string): JsonObject {
  const { value, fault } = readObject(text);
  if (!value) throw new Error(`${label}: ${fault}`);
  return value;
}

export function requestOf(app: string, input: RunInput, asksModel: boolean): JsonObject {
  const others = objectIn("Other fields", input.others);
  const given = (text: string | undefined): string | undefined => text || undefined;
  // A child turn takes these from its parent and may not send its own.
  const rootFields = others.parent
    ? {}
    : {
        app,
        version: input.version,
        subject: given(input.subject),
        scope: input.scope === undefined ? undefined : objectIn("Scope", input.scope),
      };
  return {
    ...rootFields,
    agent: given(input.agent),
    brief: given(input.brief),
    session: given(input.session),
    format: given(input.format),
    model: given(input.model),
    ...others,
    ...(asksModel && { tags: { ...(others.tags as object), studio: "conversation" } }),
    dryRun: undefined,
  };
}
