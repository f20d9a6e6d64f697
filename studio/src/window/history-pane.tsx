import type { Receipt } from "../../../schemas/receipt.js";
import type { Turn } from "../../../schemas/turn.js";
import { count, figure } from "../text/format.js";
import { MessageList } from "./message-list.js";
import { Pane } from "./pane.js";
import { explain } from "./reason.js";

function describeDrop({ dropped, droppedRange, reason }: Receipt["history"]): string {
  const range = droppedRange
    ? ` (${figure(droppedRange.fromSeq)} to ${figure(droppedRange.throughSeq)})`
    : "";
  return `${count(dropped, "earlier message")} dropped${range}: ${explain(reason)}.`;
}

/** The past, where it stays messages; and what fell out of it, in either form. */
export function HistoryPane({ window, messages }: { window: Turn; messages: readonly object[] }) {
  const { history, spend } = window.receipt;
  const asMessages = spend.history > 0;
  if (!asMessages && history.dropped === 0) return null;
  return (
    <Pane
      id="history"
      kind="conversation"
      tokens={asMessages ? spend.history : undefined}
      badge={history.dropped > 0 && <span className="badge warn">cut</span>}
    >
      {history.dropped > 0 && <p className="pane-loss">{describeDrop(history)}</p>}
      {Boolean(history.summarised) && (
        <p className="hint">The summary stands in for {count(history.summarised!, "message")}.</p>
      )}
      {asMessages && <MessageList messages={messages} latest={4} turn={window.id} />}
    </Pane>
  );
}
