import type { ReactNode } from "react";
import { figure } from "../text/format.js";
import { Delta, Meter } from "../ui/figures.js";
import type { Kind } from "./kind.js";
import "./pane.css";

interface Props {
  id: string;
  /** Shown in place of the id. */
  title?: string;
  kind: Kind;
  tokens?: number;
  /** Shown in place of `tokens`. */
  tokenDelta?: number;
  budgetTokens?: number | null;
  badge?: ReactNode;
  children: ReactNode;
}

/** One row of a window: its name and cost on the left, what it holds on the right. */
export function Pane({ id, title = id, kind, tokens, tokenDelta, budgetTokens, badge, children }: Props) {
  return (
    <li className="pane" data-kind={kind} data-pane={id}>
      <div className="pane-name">
        <span className="swatch" />
        <h3 className="mono">{title}</h3>
        {badge}
      </div>
      <div className="pane-body">{children}</div>
      {tokenDelta ? (
        <div className="pane-tokens">
          <Delta tokens={tokenDelta} />
        </div>
      ) : null}
      {tokens !== undefined && (
        <div className="pane-tokens">
          <span>
            {figure(tokens)}
            {typeof budgetTokens === "number" && <span className="muted"> / {figure(budgetTokens)}</span>}
            <span className="unseen"> tokens</span>
          </span>
          {typeof budgetTokens === "number" && <Meter part={tokens} whole={budgetTokens} />}
        </div>
      )}
    </li>
  );
}
