import type { Session, SessionMessage } from "../../../../schemas/session.js";
import { path, withQuery } from "../../api/url.js";
import { type Load, useLoad } from "../../api/use-load.js";
import { readAll } from "../../api/use-pages.js";
import { usePlace } from "../../shell/location.js";
import { figure } from "../../text/format.js";
import { Empty } from "../../ui/empty.js";
import { Loaded } from "../../ui/loaded.js";
import { MessageList } from "../../window/message-list.js";

const MOST_MESSAGES = 10_000;
const BEFORE_A_LINKED_ONE = 4;

/** The latest messages, or those from the one that the address names with `seq`. */
function Messages({ session: { app, session, lastSeq } }: { session: Session }) {
  const linked = Number(usePlace().param("seq")) || undefined;
  const afterSeq = Math.max(0, linked ? linked - 1 - BEFORE_A_LINKED_ONE : lastSeq - MOST_MESSAGES);
  const list = withQuery(path`/apps/${app}/sessions/${session}/messages`, { afterSeq });
  const messages = useLoad(list, (signal) => readAll<SessionMessage>(list, signal, MOST_MESSAGES));
  return (
    <div className="padded stack stored-messages">
      {afterSeq > 0 && (
        <p className="hint">
          From message {figure(afterSeq + 1)} of {figure(lastSeq)}.
        </p>
      )}
      <Loaded load={messages}>{({ items }) => <MessageList messages={items} markedSeq={linked} />}</Loaded>
    </div>
  );
}

export function StoredMessages({ stored }: { stored: Load<Session> }) {
  if (stored.problem?.defect === "not-found" || stored.value?.lastSeq === 0) {
    return (
      <Empty title="No stored messages">
        Messages are stored when a turn finishes. An app that sends its own history stores none.
      </Empty>
    );
  }
  return <Loaded load={stored}>{(session) => <Messages session={session} />}</Loaded>;
}
