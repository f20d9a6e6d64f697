import { useState } from "react";
import type { RecordedTurn } from "../../../../schemas/turn.js";
import { Card } from "../../ui/card.js";
import { TextArea } from "../../ui/field.js";
import { Form } from "../../ui/form.js";
import { Loaded } from "../../ui/loaded.js";
import { ProblemNote } from "../../ui/problem-note.js";
import { MessageList } from "../../window/message-list.js";
import { incomingOf } from "../../window/shown-window.js";
import { CallEnding } from "../turn/call-ending.js";
import { isConversation } from "./run-input.js";
import { type Conversation, replyPending, resultsWanted } from "./use-conversation.js";

function ResultsForm({ turn, conversation }: { turn: RecordedTurn; conversation: Conversation }) {
  const calls = resultsWanted(turn);
  const [results, setResults] = useState(calls.map(() => ""));
  const submit = (): void =>
    conversation.goOn(turn, {
      step: turn.steps.length,
      messages: calls.map(({ id }, index) => ({ role: "tool", toolCallId: id, content: results[index] })),
    });
  return (
    <Form label="Tool results" className="stack tight" onSubmit={submit}>
      {calls.map(({ name }, index) => (
        <TextArea
          key={index}
          code
          rows={2}
          label={`Result of ${name}`}
          placeholder="What the tool would return: JSON or text"
          value={results[index]!}
          onChange={(text) => setResults(results.with(index, text))}
        />
      ))}
      <div>
        <button className="primary" aria-busy={conversation.action.busy}>
          Take a step
        </button>
      </div>
    </Form>
  );
}

function TurnLog({ turn, isLatest }: { turn: RecordedTurn; isLatest: boolean }) {
  const { brief, steps, finish } = turn;
  const messages = [
    { role: "user", content: brief },
    ...steps.flatMap(({ input }) => incomingOf(input)),
    ...(finish?.messages ?? [replyPending(turn) ?? []].flat()),
  ];
  const isAbandoned = !finish && !isLatest;
  return (
    <div className={isAbandoned ? "abandoned" : undefined}>
      <MessageList messages={messages} lines={30} />
      <CallEnding turn={turn} onlyTrouble />
      {isAbandoned && (
        <p className="hint">
          <span className="badge warn">abandoned</span> This turn was never finished, so the model got none of
          it in later turns.
        </p>
      )}
    </div>
  );
}

/** What the latest turn waits for. */
function NextMove({ turn, conversation }: { turn: RecordedTurn; conversation: Conversation }) {
  const { action, turns } = conversation;
  if (turn.finish || !isConversation(turn)) return <p className="hint">Write another brief to continue.</p>;
  if (resultsWanted(turn).length > 0)
    return <ResultsForm key={`${turn.id} ${turn.steps.length}`} turn={turn} conversation={conversation} />;
  if (action.busy || turns.busy) return null;
  return (
    <div className="row">
      <button type="button" onClick={() => conversation.goOn(turn)}>
        {replyPending(turn) ? "Go on" : "Ask the model"}
      </button>
      <span className="hint">This turn is not finished. A new brief abandons it.</span>
    </div>
  );
}

export function ConversationCard({ conversation, onNew }: { conversation: Conversation; onNew: () => void }) {
  const { turns, action } = conversation;
  const latest = turns.value?.at(-1);
  return (
    <Card
      title="Conversation"
      aside={
        <button type="button" className="small" disabled={action.busy} onClick={onNew}>
          New conversation
        </button>
      }
    >
      <div className="padded stack tight">
        <div role="log" className="stack tight">
          <Loaded load={turns}>
            {(all) => all.map((turn) => <TurnLog key={turn.id} turn={turn} isLatest={turn === latest} />)}
          </Loaded>
        </div>
        {action.busy && (
          <div className="row">
            <span className="hint" role="status">
              Waiting for the model…
            </span>
            <button type="button" className="small" onClick={conversation.cancel}>
              Cancel
            </button>
          </div>
        )}
        <ProblemNote problem={action.problem} />
        {latest && <NextMove turn={latest} conversation={conversation} />}
      </div>
    </Card>
  );
}
