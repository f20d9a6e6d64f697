import type { Session, SessionMessage } from "../../../../schemas/session.js";
import { path, withQuery } from "../../api/url.js";
import { useGet, useLoad } from "../../api/use-load.js";
import { readAll } from "../../api/use-pages.js";
import { figure } from "../../text/format.js";
import { Empty } from "../../ui/empty.js";
import { Loaded } from "../../ui/loaded.js";
import { LongText } from "../../ui/long-text.js";
import { MessageList } from "../../window/message-list.js";

const MOST_MESSAGES = 10_000;

function Messages({ url, session: { lastSeq, summary } }: { url: string; session: Session }) {
  const afterSeq = Math.max(0, lastSeq - MOST_MESSAGES);
  const list = withQuery(`${url}/messages`, { afterSeq });
  const messages = useLoad(list, (signal) => readAll<SessionMessage>(list, signal));
  return (
    <div className="padded stack stored-messages">
      {summary && (
        <div className="note">
          <strong>Summary, through message {figure(summary.throughSeq)}</strong>
          <LongText text={summary.text} />
        </div>
      )}
      {afterSeq > 0 && (
        <p className="hint">
          The latest {figure(MOST_MESSAGES)} of {figure(lastSeq)}. The API lists the others.
        </p>
      )}
      <Loaded load={messages}>{({ items }) => <MessageList messages={items} />}</Loaded>
    </div>
  );
}

export function StoredMessages({ app, session }: { app: string; session: string }) {
  const url = path`/apps/${app}/sessions/${session}`;
  const stored = useGet<Session>(url);
  if (stored.problem?.defect === "not-found" || stored.value?.lastSeq === 0) {
    return (
      <Empty title="No stored messages">
        Messages are stored when a turn finishes. An app that sends its own history stores none.
      </Empty>
    );
  }
  return <Loaded load={stored}>{(value) => <Messages url={url} session={value} />}</Loaded>;
}
