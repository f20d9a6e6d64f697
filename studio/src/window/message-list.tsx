import { memo, useState } from "react";
import { count } from "../text/format.js";
import { LongText } from "../ui/long-text.js";
import { showMessage } from "./shown-message.js";
import { handlesIn, WholeText } from "./whole-text.js";
import "./message-list.css";

const A_BLOCK = 50;

interface Showing {
  lines?: number;
  /** The turn whose window holds the messages, for opening their stubs. */
  turn?: string;
  markedSeq?: number;
}

function MessageRow({ message, lines = 4, turn, markedSeq }: Showing & { message: object }) {
  const { role, seq, isError, text } = showMessage(message);
  return (
    <div className="message" data-role={role} aria-current={markedSeq !== undefined && seq === markedSeq}>
      <div className="message-role">
        {seq !== undefined && <span className="muted">{seq} </span>}
        {role} {isError && <span className="badge bad">error</span>}
      </div>
      <div>
        <LongText text={text} lines={lines} />
        {turn && handlesIn(text).map((handle) => <WholeText key={handle} turn={turn} handle={handle} />)}
      </div>
    </div>
  );
}

/** The `latest` messages, and the others on request. Those off the screen are not laid out. */
export const MessageList = memo(function MessageList({
  messages,
  latest = Infinity,
  ...showing
}: Showing & {
  messages: readonly object[];
  latest?: number;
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
            <MessageRow key={index} message={message} {...showing} />
          ))}
        </div>
      ))}
    </div>
  );
});
