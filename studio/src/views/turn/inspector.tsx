import { useMemo } from "react";
import { flushSync } from "react-dom";
import { hrefWith, navigate, usePlace } from "../../shell/location.js";
import { Link } from "../../ui/link.js";
import { Segmented } from "../../ui/segmented.js";
import { Context } from "../../window/context.js";
import { splitMessages } from "../../window/split-messages.js";
import { windowAt } from "../../window/shown-window.js";
import { WindowSummary } from "../../window/window-summary.js";
import { PayloadTab } from "./payload-tab.js";
import { StepsTab } from "./steps-tab.js";
import type { LoadedTurn } from "./use-turn.js";
import { WhatIfTab } from "./what-if-tab.js";
import "./turn.css";

const TABS = { context: "Context", payload: "Payload", steps: "Steps", "what-if": "What if" };

/** Goes to a part of the window, from whichever tab. */
function reveal(id: string): void {
  flushSync(() => navigate(hrefWith({ tab: undefined, limit: undefined }), { replace: true }));
  const pane = document.querySelector(`[data-pane="${CSS.escape(id)}"]`);
  pane?.scrollIntoView({ block: "center" });
  pane?.animate({ background: ["var(--accent-wash)", "transparent"] }, 1500);
}

/** One recorded turn. The tab and the step are in the address. */
export function Inspector({ loaded }: { loaded: LoadedTurn }) {
  const { turn } = loaded;
  const { param } = usePlace();
  const tab = Object.keys(TABS).find((name) => name === param("tab")) ?? "context";
  const byStep = tab === "context" || tab === "payload";
  const step = (byStep && turn.steps.find((later) => String(later.step) === param("step"))?.step) || 0;
  const window = useMemo(() => windowAt(turn, step), [turn, step]);
  const messages = useMemo(() => splitMessages(turn, step), [turn, step]);
  const stepChoices = [
    [0, "Opening"] as const,
    ...turn.steps.map((later) => [later.step, `Step ${later.step}`] as const),
  ];

  return (
    <div className="stack">
      <WindowSummary window={window} onPick={reveal} />
      <div className="tabs">
        <nav aria-label="Parts of the turn">
          {Object.entries(TABS).map(([name, title]) => (
            <Link
              key={name}
              to={hrefWith({ tab: name, limit: undefined })}
              aria-current={name === tab ? "page" : undefined}
            >
              {title}
              {name === "steps" && turn.steps.length > 0 && (
                <span className="badge">{turn.steps.length}</span>
              )}
            </Link>
          ))}
        </nav>
        {byStep && turn.steps.length > 0 && (
          <Segmented
            label="Step"
            value={step}
            choices={stepChoices}
            onChange={(chosen) => navigate(hrefWith({ step: chosen || undefined }))}
          />
        )}
      </div>
      {tab === "context" && <Context window={window} messages={messages} />}
      {tab === "payload" && <PayloadTab loaded={loaded} step={step} />}
      {tab === "steps" && <StepsTab turn={turn} />}
      {tab === "what-if" && <WhatIfTab key={turn.id} turn={turn} />}
    </div>
  );
}
