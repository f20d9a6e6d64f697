import type { Turn } from "../../../schemas/turn.js";
import { count, figure, percent } from "../text/format.js";
import { Meter, Stat } from "../ui/figures.js";
import { SpendBar } from "./spend-bar.js";

export function WindowSummary({ window, onPick }: { window: Turn; onPick: (id: string) => void }) {
  const { inputTokens, maxInputTokens, limitTokens, history, cache, sections } = window.receipt;
  const losses = sections.filter((section) => section.fit !== "kept").length;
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
        <Stat label="Cut or dropped" note={`of ${count(sections.length, "section")}`}>
          {losses}
        </Stat>
      </dl>
      <SpendBar window={window} onPick={onPick} />
    </div>
  );
}
