import { useState } from "react";
import type { StepItem } from "../../../../schemas/turn.js";
import type { Usage } from "../../../../schemas/usage.js";
import { useLoad } from "../../api/use-load.js";
import { hrefWith } from "../../shell/location.js";
import { count, figure, signed } from "../../text/format.js";
import { pretty } from "../../text/json.js";
import { Link } from "../../ui/link.js";
import { Loaded } from "../../ui/loaded.js";
import { LongText } from "../../ui/long-text.js";
import { MessageList } from "../../window/message-list.js";
import { Pane } from "../../window/pane.js";
import { incomingOf } from "../../window/shown-window.js";
import { eventsOf } from "./step-events.js";
import { type LoadedTurn, readWindow } from "./use-turn.js";

/** Each step's messages come with its whole window, so a long turn's are read only when asked for. */
const MOST_STEPS_OPEN = 10;

function describeUsage({ inputTokens, outputTokens, cachedTokens }: Usage): string {
  const parts = [
    [inputTokens, "in"],
    [cachedTokens, "cached"],
    [outputTokens, "out"],
  ] as const;
  return `Billed: ${parts.flatMap(([tokens, what]) => (tokens === undefined ? [] : `${figure(tokens)} ${what}`)).join(", ")}.`;
}

function StepPane({
  loaded,
  item: { step, calls, receipt },
  before,
}: {
  loaded: LoadedTurn;
  item: StepItem;
  before: StepItem["receipt"];
}) {
  const [open, setOpen] = useState(loaded.turn.stepCount <= MOST_STEPS_OPEN);
  const load = useLoad(open ? String(step) : undefined, (signal) => readWindow(loaded, step, signal));
  const { folded, evicted, brokenBy } = eventsOf(before, receipt);
  return (
    <Pane id={`step ${step}`} kind="tools" tokens={receipt.inputTokens}>
      {open && (
        <Loaded load={load}>{({ window }) => <MessageList messages={incomingOf(window.input)} />}</Loaded>
      )}
      <div className="row hint">
        {!open && (
          <button type="button" className="link" onClick={() => setOpen(true)}>
            Show {calls.length > 0 ? [...new Set(calls)].join(", ") : "its messages"}
          </button>
        )}
        {signed(receipt.inputTokens - before.inputTokens)} tokens
        {folded > 0 && <span className="badge">{count(folded, "call")} folded</span>}
        {evicted > 0 && <span className="badge warn">{count(evicted, "message")} dropped</span>}
        {brokenBy && <span className="badge warn">cache broken by {brokenBy}</span>}
        <Link to={hrefWith({ tab: undefined, step })}>Open this window</Link>
      </div>
    </Pane>
  );
}

export function StepsTab({ loaded, steps }: { loaded: LoadedTurn; steps: readonly StepItem[] }) {
  const { turn } = loaded;
  const { finish } = turn;
  return (
    <section className="card">
      <h2 className="unseen">Steps</h2>
      <ol className="panes divided">
        <Pane id="opening" kind="turn" tokens={turn.receipt.inputTokens}>
          <MessageList messages={[{ role: "user", content: turn.brief ?? "" }]} />
        </Pane>
        {steps.map((item, index) => (
          <StepPane
            key={`${turn.id} ${item.step}`}
            loaded={loaded}
            item={item}
            before={(steps[index - 1] ?? turn).receipt}
          />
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
