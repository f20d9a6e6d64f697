import { useState } from "react";
import type { ModelAnswer } from "../../../../schemas/studio.js";
import { Card } from "../../ui/card.js";
import { TextArea } from "../../ui/field.js";
import { Form } from "../../ui/form.js";
import { ProblemNote } from "../../ui/problem-note.js";
import { MessageList } from "../../window/message-list.js";
import type { Conversation } from "./use-conversation.js";

function ResultsForm({
  answer: { toolCalls },
  conversation,
}: {
  answer: ModelAnswer;
  conversation: Conversation;
}) {
  const [results, setResults] = useState(toolCalls.map(() => ""));
  const submit = (): void =>
    conversation.giveResults(
      toolCalls.map(({ id }, index) => ({ role: "tool", toolCallId: id, content: results[index] })),
    );
  return (
    <Form label="Tool results" className="stack tight" onSubmit={submit}>
      {toolCalls.map(({ name }, index) => (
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

export function ConversationCard({ conversation, onNew }: { conversation: Conversation; onNew: () => void }) {
  const { messages, waiting, action } = conversation;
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
        <div role="log">
          <MessageList messages={messages} latest={8} lines={30} />
        </div>
        {waiting?.on === "model" && action.busy && (
          <p className="hint" role="status">
            Waiting for the model…
          </p>
        )}
        {waiting?.on === "results" && (
          <ResultsForm
            key={`${waiting.turn} ${waiting.answer.step}`}
            answer={waiting.answer}
            conversation={conversation}
          />
        )}
        {waiting && (
          <ProblemNote
            problem={action.problem}
            retry={waiting.on === "model" ? conversation.askAgain : undefined}
          />
        )}
        {!waiting && <p className="hint">Write another brief to continue.</p>}
      </div>
    </Card>
  );
}
