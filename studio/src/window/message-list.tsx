import { memo, useState } from "react";
import { count } from "../text/format.js";
import { LongText } from "../ui/long-text.js";
import { showMessage } from "./shown-message.js";
import "./message-list.css";

const A_BLOCK = 50;

function MessageRow({ message, lines }: { message: object; lines: number }) {
  const { role, seq, isError, text } = showMessage(message);
  return (
    <div className="message" data-role={role}>
      <div className="message-role">
        {seq !== undefined && <span className="muted">{seq} </span>}
        {role} {isError && <span className="badge bad">error</span>}
      </div>
      <LongText text={text} lines={lines} />
    </div>
  );
}

/** The `latest` messages, and the others on request. Those off the screen are not laid out. */
export const MessageList = memo(function MessageList({
  messages,
  latest = Infinity,
  lines = 4,
}: {
  messages: readonly object[];
  latest?: number;
  lines?: number;
}) {
  const [all, setAll] = useState(false);
  const hidden = all ? 0 : Math.max(0, messages.length - latest);
  const starts = Array.from(
    { length: Math.ceil((messages.length - hidden) / A_BLOCK) },
    (_, block) => hidden + block * A_BLOCK,
  );
  return (
    <div>
      {messages.length > latest && (
        <button type="button" className="link" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Show only the latest" : `Show ${count(hidden, "earlier message")}`}
        </button>
      )}
      {starts.map((start) => (
        <div key={start} className={starts.length > 1 ? "lazy-block" : undefined}>
          {messages.slice(start, start + A_BLOCK).map((message, index) => (
            <MessageRow key={index} message={message} lines={lines} />
          ))}
        </div>
      ))}
    </div>
  );
});
