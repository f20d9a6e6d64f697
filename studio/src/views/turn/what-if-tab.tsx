import { useState } from "react";
import type { ReplayedTurn } from "../../../../schemas/replay.js";
import type { RecordedTurn } from "../../../../schemas/turn.js";
import { send } from "../../api/http.js";
import { path } from "../../api/url.js";
import { useLoad } from "../../api/use-load.js";
import { hrefWith, navigate, usePlace } from "../../shell/location.js";
import { figure } from "../../text/format.js";
import { Card } from "../../ui/card.js";
import { Field } from "../../ui/field.js";
import { Delta } from "../../ui/figures.js";
import { ProblemNote } from "../../ui/problem-note.js";
import { SpendBar } from "../../window/spend-bar.js";
import { LossList } from "./loss-list.js";

/** The slider covers the limits at which something happens, and not all of a mostly empty window. */
function sliderEnd({ receipt }: RecordedTurn): number {
  const lostSome =
    receipt.history.dropped > 0 || receipt.sections.some(({ reason }) => reason === "window-limit");
  return lostSome
    ? receipt.limitTokens * 2
    : Math.min(receipt.limitTokens, Math.ceil(receipt.maxInputTokens * 1.5));
}

export function WhatIfTab({ turn }: { turn: RecordedTurn }) {
  const end = sliderEnd(turn);
  const linked = Number(usePlace().param("limit"));
  const [typed, setTyped] = useState(String(linked || Math.min(end, turn.receipt.limitTokens)));
  const limit = Math.max(1, Math.floor(Number(typed)) || 1);

  const replay = useLoad(
    `${turn.id} ${limit}`,
    async (signal) => {
      navigate(hrefWith({ limit }), { replace: true });
      // Any split of the context will do: what fits depends only on the difference.
      const budget = { contextTokens: limit + 1, outputTokens: 1 };
      return send<ReplayedTurn>("POST", path`/turns/${turn.id}/replay`, { body: { budget }, signal });
    },
    { keepLast: true, delayMs: 80 },
  );
  const after = replay.value;
  const change = (event: { target: { value: string } }): void => setTyped(event.target.value);

  return (
    <>
      <div className="card padded stack">
        <div className="what-if-controls">
          <Field
            label="Input limit"
            hint={`The turn had ${figure(turn.receipt.limitTokens)}. It is assembled again from what it saw then, with the same reserve. Nothing is recorded.`}
          >
            {(control) => (
              <input
                {...control}
                type="range"
                min={1}
                max={Math.max(end, limit)}
                value={limit}
                onChange={change}
              />
            )}
          </Field>
          <Field label="Tokens">
            {(control) => (
              <input {...control} type="number" min={1} step={100} value={typed} onChange={change} />
            )}
          </Field>
        </div>
        {after && (
          <SpendBar window={after} scale={Math.max(after.receipt.inputTokens, turn.receipt.inputTokens)} />
        )}
      </div>
      <ProblemNote problem={replay.problem} />
      {after && (
        <Card
          title="What would change"
          aside={
            <span role="status">
              {figure(turn.receipt.inputTokens)} → {figure(after.receipt.inputTokens)} tokens{" "}
              <Delta tokens={after.receipt.inputTokens - turn.receipt.inputTokens} />
            </span>
          }
        >
          <LossList before={turn} after={after.receipt} />
        </Card>
      )}
    </>
  );
}
