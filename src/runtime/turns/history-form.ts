import { z } from "zod";
import { TurnRequest } from "../../../schemas/turn.js";
import { checkShape } from "../../request/check-shape.js";
import type { HistoryForm, KnownHistory } from "../../request/known-history.js";
import { parseRequestPaced } from "../../request/parse-request.js";
import { appFor, type Call } from "../access.js";
import type { Runtime } from "../runtime.js";

const Names = z.object(TurnRequest.pick({ app: true, subject: true, session: true, parent: true }).shape);

/** How a turn's request holds a conversation, and whose it is. */
export function turnHistoryForm({ caches, limits }: Runtime, call: Call): HistoryForm {
  return {
    paths: [["history"], ["providerHistory", "messages"]],
    check: (body) => parseRequestPaced(TurnRequest, body, limits),
    historiesOf(rest) {
      const names = checkShape(Names, rest, limits);
      // Only the store knows a child turn's subject.
      if (!names.ok || names.value.parent !== undefined) return undefined;
      const owner = { ...names.value, app: appFor(call, names.value.app) ?? "default" };
      return caches.of<KnownHistory>("history", owner);
    },
  };
}
