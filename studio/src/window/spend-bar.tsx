import type { Turn } from "../../../schemas/turn.js";
import { count, figure, share } from "../text/format.js";
import { type Kind, KINDS } from "./kind.js";
import { type Segment, segmentsOf } from "./segments.js";
import "./spend-bar.css";

interface Props {
  window: Turn;
  /** The tokens that the full width stands for, where bars are to be compared. */
  scale?: number;
  onPick?: (id: string) => void;
}

function totalsByKind(segments: readonly Segment[]): [Kind, number][] {
  const totals = new Map<Kind, number>();
  for (const { kind, tokens } of segments) totals.set(kind, (totals.get(kind) ?? 0) + tokens);
  return [...totals];
}

export function SpendBar({ window, scale, onPick }: Props) {
  const { inputTokens, cache } = window.receipt;
  const whole = scale ?? inputTokens;
  const width = (tokens: number) => ({ width: `${share(tokens, whole) * 100}%` });
  const segments = segmentsOf(window);
  return (
    <figure className="spend" aria-label="How the window is spent">
      <div className="spend-bar" aria-hidden="true" data-pickable={Boolean(onPick)}>
        {segments.map(({ id, kind, tokens }) => (
          <span
            key={id}
            data-kind={kind}
            style={width(tokens)}
            title={`${id}: ${count(Math.round(tokens), "token")} with framing`}
            onClick={() => onPick?.(id)}
          />
        ))}
      </div>
      {cache.reusedTokens > 0 && (
        <div className="spend-cached" data-short={share(cache.reusedTokens, whole) < 0.4}>
          <div style={width(cache.reusedTokens)}>
            <span>cached prefix ends at {figure(cache.reusedTokens)}</span>
          </div>
        </div>
      )}
      <ul className="legend">
        {totalsByKind(segments).map(([kind, tokens]) => (
          <li key={kind} data-kind={kind}>
            <span className="swatch" />
            {kind === "tools" && window.tools.length === 0 ? "Framing" : KINDS[kind]}{" "}
            <strong>{figure(Math.round(tokens))}</strong>
          </li>
        ))}
      </ul>
    </figure>
  );
}
