import type { Turn } from "../../../schemas/turn.js";
import { figure, percent } from "../text/format.js";
import type { JsonObject } from "../text/json.js";
import { Meter, Stat } from "../ui/figures.js";
import { freeTokens, titleOf } from "./section-pane.js";
import { SpendBar } from "./spend-bar.js";

const NAMED_LOSSES = 3;

export function WindowSummary({
  window,
  request,
  onPick,
}: {
  window: Turn;
  request: JsonObject;
  onPick: (id: string) => void;
}) {
  const {
    inputTokens,
    maxInputTokens,
    limitTokens,
    reserveTokens,
    history,
    folding,
    cache,
    sections,
    repairs,
  } = window.receipt;
  const losses = sections.filter((section) => section.fit !== "kept");
  const jumpTo = (id: string, text = id) => (
    <button key={id} type="button" className="link" onClick={() => onPick(id)}>
      {text}
    </button>
  );
  return (
    <div className="card padded stack">
      <dl className="stats">
        <Stat
          label="Input tokens"
          note={
            <>
              of {figure(limitTokens)} <Meter part={inputTokens} whole={limitTokens} />
            </>
          }
        >
          {figure(inputTokens)}
        </Stat>
        {maxInputTokens > inputTokens && <Stat label="With margin">{figure(maxInputTokens)}</Stat>}
        {reserveTokens !== undefined && (
          <Stat label="Reserved" note={`${figure(freeTokens(window.receipt))} free`}>
            {figure(reserveTokens)}
          </Stat>
        )}
        <Stat
          label="Cache reuse"
          note={
            cache.brokenBy && (
              <>
                until <code>{cache.brokenBy}</code>
              </>
            )
          }
        >
          {percent(cache.reusedTokens, inputTokens)}
        </Stat>
        <Stat label="Past messages" note={history.dropped > 0 && `kept, ${figure(history.dropped)} dropped`}>
          {figure(history.kept)}
        </Stat>
        <Stat
          label="Sections cut or dropped"
          note={losses.slice(0, NAMED_LOSSES).map(({ id }) => jumpTo(id, titleOf(id, request).slice(0, 30)))}
        >
          {losses.length}
        </Stat>
        {folding && folding.calls > 0 && (
          <Stat label="Calls folded" note={`saving ${figure(folding.savedTokens)} tokens`}>
            {figure(folding.calls)}
          </Stat>
        )}
        {repairs.length > 0 && (
          <Stat label="Repairs" note={jumpTo("repairs", "show")}>
            {figure(repairs.length)}
          </Stat>
        )}
      </dl>
      <SpendBar window={window} onPick={onPick} />
    </div>
  );
}
