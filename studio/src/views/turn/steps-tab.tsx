import type { RecordedTurn, Usage } from "../../../../schemas/turn.js";
import { hrefWith } from "../../shell/location.js";
import { count, figure, signed } from "../../text/format.js";
import { pretty } from "../../text/json.js";
import { Link } from "../../ui/link.js";
import { LongText } from "../../ui/long-text.js";
import { MessageList } from "../../window/message-list.js";
import { Pane } from "../../window/pane.js";
import { incomingOf } from "../../window/shown-window.js";

function describeUsage({ inputTokens, outputTokens, cachedTokens }: Usage): string {
  const parts = [
    [inputTokens, "in"],
    [cachedTokens, "cached"],
    [outputTokens, "out"],
  ] as const;
  return `Billed: ${parts.flatMap(([tokens, what]) => (tokens === undefined ? [] : `${figure(tokens)} ${what}`)).join(", ")}.`;
}

export function StepsTab({ turn }: { turn: RecordedTurn }) {
  const { steps, finish } = turn;
  return (
    <section className="card">
      <h2 className="unseen">Steps</h2>
      <ol className="panes divided">
        <Pane id="opening" kind="turn" tokens={turn.receipt.inputTokens}>
          <MessageList messages={[{ role: "user", content: turn.brief ?? "" }]} />
        </Pane>
        {steps.map(({ step, input, receipt }, index) => (
          <Pane key={step} id={`step ${step}`} kind="tools" tokens={receipt.inputTokens}>
            <MessageList messages={incomingOf(input)} />
            <p className="hint">
              {signed(receipt.inputTokens - (steps[index - 1] ?? turn).receipt.inputTokens)} tokens
              {receipt.repairs.length > 0 && `, ${count(receipt.repairs.length, "repair")}`}.{" "}
              <Link to={hrefWith({ tab: undefined, step })}>Open this window</Link>
            </p>
          </Pane>
        ))}
        <Pane id="finish" kind="conversation" badge={!finish && <span className="badge">open</span>}>
          {!finish && (
            <p className="hint">The app has not finished this turn, so its session is untouched.</p>
          )}
          {finish && <MessageList messages={finish.messages} />}
          {finish?.deliverable !== undefined && <LongText text={pretty(finish.deliverable)} />}
          {finish && (
            <p className="hint">
              {count(finish.appended, "message")} added to the session.{" "}
              {finish.usage && describeUsage(finish.usage)}
            </p>
          )}
        </Pane>
      </ol>
    </section>
  );
}
