import { useState } from "react";
import type { ReplayedTurn } from "../../../../schemas/replay.js";
import { problemOf, send } from "../../api/http.js";
import { path } from "../../api/url.js";
import { useLoad } from "../../api/use-load.js";
import { hrefWith, navigate, usePlace } from "../../shell/location.js";
import { figure } from "../../text/format.js";
import { Card } from "../../ui/card.js";
import { Field } from "../../ui/field.js";
import { Delta } from "../../ui/figures.js";
import { Loaded } from "../../ui/loaded.js";
import { ProblemNote } from "../../ui/problem-note.js";
import { SpendBar } from "../../window/spend-bar.js";
import { LossList } from "./loss-list.js";
import type { TurnHead } from "./use-turn.js";

function replayAt(id: string, limit: number, signal: AbortSignal): Promise<ReplayedTurn> {
  // Any split of the context will do: what fits depends only on the difference.
  const budget = { contextTokens: limit + 1, outputTokens: 1 };
  return send("POST", path`/turns/${id}/replay`, { body: { budget }, signal });
}

interface Range {
  readonly start: number;
  readonly end: number;
}

/** The limits at which something happens: from the least that the turn is served at, to past all that it holds. */
async function rangeOf({ id, receipt: { limitTokens } }: TurnHead, signal: AbortSignal): Promise<Range> {
  const {
    reserveTokens = 0,
    maxInputTokens,
    history,
    sections,
  } = (await replayAt(id, limitTokens, signal)).receipt;
  const least = reserveTokens + 1;
  const start = await replayAt(id, least, signal).then(
    () => least,
    (error: unknown) => problemOf(error).neededTokens ?? least,
  );
  const lostSome = history.dropped > 0 || sections.some(({ fit }) => fit !== "kept");
  const end = lostSome
    ? limitTokens * 2
    : Math.min(limitTokens, Math.ceil(maxInputTokens * 1.5) + reserveTokens);
  return { start, end };
}

export function WhatIfTab({ turn }: { turn: TurnHead }) {
  const range = useLoad(turn.id, (signal) => rangeOf(turn, signal));
  return <Loaded load={range}>{(value) => <WhatIf turn={turn} {...value} />}</Loaded>;
}

function WhatIf({ turn, start, end }: Range & { turn: TurnHead }) {
  const linked = Number(usePlace().param("limit"));
  const [typed, setTyped] = useState(String(linked || Math.min(end, turn.receipt.limitTokens)));
  const limit = Math.max(1, Math.floor(Number(typed)) || 1);

  const replay = useLoad(
    `${turn.id} ${limit}`,
    async (signal) => {
      navigate(hrefWith({ limit }), { replace: true });
      return replayAt(turn.id, limit, signal);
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
            hint={`The turn had ${figure(turn.receipt.limitTokens)}, and needs at least ${figure(start)} with its reserve. It is assembled again from what it saw then. Nothing is recorded.`}
          >
            {(control) => (
              <input
                {...control}
                type="range"
                min={Math.min(start, limit)}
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
          <LossList before={turn} after={after.receipt} request={turn.input} />
        </Card>
      )}
    </>
  );
}
