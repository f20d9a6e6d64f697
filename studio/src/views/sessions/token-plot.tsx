import { type MouseEvent, useState } from "react";
import type { TurnItem } from "../../../../schemas/turn.js";
import { href, navigate } from "../../shell/location.js";
import { figure, percent } from "../../text/format.js";
import "./token-plot.css";

const FEWEST_SLOTS = 24;

/** The top of the axis: a round figure whose half is round too. */
function axisTop(most: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(most, 10)));
  return unit * ([1, 1.2, 1.6, 2, 3, 4, 5, 6, 8].find((step) => step * unit >= most) ?? 10);
}

/** One path for all the bars, so that thousands of turns are still two elements. */
const bars = (heights: readonly number[], top: number): string =>
  heights.map((height, x) => `M${x + 0.12} ${top}v${-height}h.76v${height}z`).join("");

function describe({ inputTokens, cache }: TurnItem, index: number): string {
  const until = cache.brokenBy ? `, until ${cache.brokenBy}` : "";
  return `Turn ${index + 1}: ${figure(inputTokens)} tokens, ${percent(cache.reusedTokens, inputTokens)} reused${until}`;
}

/** Tokens and cache reuse by turn, oldest first. The timeline below has the same figures as text. */
export function TokenPlot({ turns }: { turns: readonly TurnItem[] }) {
  const [at, setAt] = useState<number>();
  const slots = Math.max(turns.length, FEWEST_SLOTS);
  const top = axisTop(Math.max(...turns.map((turn) => turn.inputTokens)));
  const pointed = at === undefined ? undefined : turns[at];
  const limits = turns
    .map(({ limitTokens }, x) => (limitTokens <= top ? `M${x} ${top - limitTokens}h1` : ""))
    .join("");

  function point(event: MouseEvent<SVGSVGElement>): void {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    setAt(Math.floor(((event.clientX - left) / width) * slots));
  }

  return (
    <figure className="plot padded">
      <div className="plot-axis" aria-hidden="true">
        {[top, top / 2, 0].map((tick) => (
          <span key={tick}>{figure(tick)}</span>
        ))}
      </div>
      <svg
        role="img"
        aria-label={`Input tokens and cache reuse over ${turns.length} turns`}
        viewBox={`0 0 ${slots} ${top}`}
        preserveAspectRatio="none"
        onMouseMove={point}
        onMouseLeave={() => setAt(undefined)}
        onClick={() => pointed && navigate(href("turn", { app: pointed.app, turn: pointed.id }))}
      >
        {pointed && <rect className="plot-pointed" x={at} width={1} height={top} />}
        <path className="plot-grid" d={[0, top / 2, top].map((y) => `M0 ${y}h${slots}`).join("")} />
        <path
          className="plot-new"
          d={bars(
            turns.map((turn) => turn.inputTokens),
            top,
          )}
        />
        <path
          className="plot-reused"
          d={bars(
            turns.map((turn) => turn.cache.reusedTokens),
            top,
          )}
        />
        <path className="plot-limit" d={limits} />
      </svg>
      <figcaption className="row">
        <ul className="legend">
          <li>
            <span className="swatch plot-reused" /> Reused from the window before
          </li>
          <li>
            <span className="swatch plot-new" /> New
          </li>
          {limits && (
            <li>
              <span className="swatch plot-limit" /> Limit
            </li>
          )}
        </ul>
        <span className="push hint">
          {pointed ? describe(pointed, at!) : "Oldest first. Click a bar to open its turn."}
        </span>
      </figcaption>
    </figure>
  );
}
