import type { ReactNode } from "react";
import { localTime, share, signed } from "../text/format.js";

export function Meter({ part, whole }: { part: number; whole: number }) {
  return (
    <span className="meter" aria-hidden="true">
      <span style={{ width: `${share(part, whole) * 100}%` }} />
    </span>
  );
}

export function Delta({ tokens }: { tokens: number }) {
  return <span className={`delta ${tokens === 0 ? "muted" : ""}`}>{signed(tokens)}</span>;
}

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at} title={at}>
      {localTime(at)}
    </time>
  );
}

export function Stat({ label, note, children }: { label: string; note?: ReactNode; children: ReactNode }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        <strong>{children}</strong> {note}
      </dd>
    </div>
  );
}
