import { useMemo } from "react";
import { flushSync } from "react-dom";
import { useLoad } from "../../api/use-load.js";
import { hrefWith, navigate, usePlace } from "../../shell/location.js";
import { Link } from "../../ui/link.js";
import { Loaded } from "../../ui/loaded.js";
import { StepPicker } from "../../ui/step-picker.js";
import { Context } from "../../window/context.js";
import { splitMessages } from "../../window/split-messages.js";
import { WindowSummary } from "../../window/window-summary.js";
import { PayloadTab } from "./payload-tab.js";
import { StepsPlot } from "./steps-plot.js";
import { StepsTab } from "./steps-tab.js";
import { type LoadedTurn, type LoadedWindow, readWindow, type TurnHead, useSteps } from "./use-turn.js";
import { WhatIfTab } from "./what-if-tab.js";
import "./turn.css";

const FEWEST_STEPS_TO_PLOT = 3;

const TABS = { context: "Context", payload: "Payload", steps: "Steps", "what-if": "What if" };

/** Goes to a part of the window, from whichever tab. */
function reveal(id: string): void {
  flushSync(() => navigate(hrefWith({ tab: undefined, limit: undefined }), { replace: true }));
  const pane = document.querySelector(`[data-pane="${CSS.escape(id)}"]`);
  pane?.scrollIntoView({ block: "center" });
  pane?.animate({ background: ["var(--accent-wash)", "transparent"] }, 1500);
}

function ContextTab({ turn, window }: { turn: TurnHead; window: LoadedWindow["window"] }) {
  const messages = useMemo(() => splitMessages(turn, window), [turn, window]);
  return <Context window={window} request={turn.input} messages={messages} />;
}

/** One recorded turn. The tab and the step are in the address. */
export function Inspector({ loaded }: { loaded: LoadedTurn }) {
  const { turn } = loaded;
  const { param } = usePlace();
  const tab = Object.keys(TABS).find((name) => name === param("tab")) ?? "context";
  const byStep = tab === "context" || tab === "payload";
  const step = (byStep && Number(param("step"))) || 0;
  const steps = useSteps(turn);
  const shown = useLoad(`${turn.id} ${step}`, (signal) => readWindow(loaded, step, signal));

  return (
    <div className="stack">
      {turn.stepCount >= FEWEST_STEPS_TO_PLOT && (
        <Loaded load={steps}>{(items) => <StepsPlot turn={turn} steps={items} />}</Loaded>
      )}
      <div className="tabs">
        <nav aria-label="Parts of the turn">
          {Object.entries(TABS).map(([name, title]) => (
            <Link
              key={name}
              to={hrefWith({ tab: name, limit: undefined })}
              aria-current={name === tab ? "page" : undefined}
            >
              {title}
              {name === "steps" && turn.stepCount > 0 && <span className="badge">{turn.stepCount}</span>}
            </Link>
          ))}
        </nav>
        {byStep && (
          <StepPicker
            label="Step"
            step={step}
            last={turn.stepCount}
            onChange={(chosen) => navigate(hrefWith({ step: chosen || undefined }))}
          />
        )}
      </div>
      {byStep && (
        <Loaded load={shown}>
          {(value) => (
            <>
              <WindowSummary window={value.window} request={turn.input} onPick={reveal} />
              {tab === "context" ? (
                <ContextTab turn={turn} window={value.window} />
              ) : (
                <PayloadTab loaded={value} />
              )}
            </>
          )}
        </Loaded>
      )}
      {tab === "steps" && (
        <Loaded load={steps}>{(items) => <StepsTab loaded={loaded} steps={items} />}</Loaded>
      )}
      {tab === "what-if" && <WhatIfTab key={turn.id} turn={turn} />}
    </div>
  );
}
