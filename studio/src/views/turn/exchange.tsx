import { count, dollars, figure, percent } from "../../text/format.js";
import { pretty } from "../../text/json.js";
import { Stat } from "../../ui/figures.js";
import { MessageList } from "../../window/message-list.js";
import { CallEnding } from "./call-ending.js";
import type { TurnHead } from "./use-turn.js";

/** What was asked and answered, what it cost, and what was thought of it. */
export function Exchange({ turn }: { turn: TurnHead }) {
  const { brief, attachments, finish, modelCalls, usage, costUsd, feedback } = turn;
  const answer =
    finish?.deliverable === undefined
      ? (finish ?? modelCalls?.at(-1))?.messages.findLast(({ role }) => role === "assistant")
      : { role: "result", content: pretty(finish.deliverable) };
  return (
    <section className="card padded stack" aria-label="Brief and answer">
      <MessageList
        messages={[{ role: "user", content: brief ?? "", attachments }, ...(answer ? [answer] : [])]}
        lines={12}
      />
      {!(finish && answer) && (
        <p className="hint">{finish ? "It finished with no answer." : "This turn was not finished."}</p>
      )}
      <CallEnding turn={turn} />
      <dl className="stats">
        <Stat
          label="Cost"
          note={costUsd === undefined && (usage ? "the model has no price" : "no usage was reported")}
        >
          {costUsd === undefined ? "–" : dollars(costUsd)}
        </Stat>
        {usage && (
          <Stat label="Billed input" note={`${percent(usage.cachedTokens ?? 0, usage.inputTokens)} cached`}>
            {count(usage.inputTokens, "token")}
          </Stat>
        )}
        {usage?.outputTokens !== undefined && (
          <Stat label="Output">{count(usage.outputTokens, "token")}</Stat>
        )}
        {feedback?.map(({ name, value, comment }) => (
          <Stat key={name} label={`Feedback: ${name}`} note={comment}>
            {figure(value)}
          </Stat>
        ))}
      </dl>
    </section>
  );
}
