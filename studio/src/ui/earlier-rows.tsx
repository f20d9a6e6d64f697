import { type ReactNode, useState } from "react";
import { recall, remember } from "../shell/place-memory.js";
import { count } from "../text/format.js";

const ROWS_AT_A_TIME = 100;

/** The latest rows of a long list, and earlier ones on request. Back shows as many as were shown. */
export function EarlierRows<Row>({
  rows,
  noun,
  children,
}: {
  rows: readonly Row[];
  noun: string;
  children: (shown: readonly Row[]) => ReactNode;
}) {
  const [shown, setShown] = useState(() => recall(noun) ?? ROWS_AT_A_TIME);
  function showMore(): void {
    remember(noun, shown + ROWS_AT_A_TIME);
    setShown(shown + ROWS_AT_A_TIME);
  }
  return (
    <>
      {rows.length > shown && (
        <div className="more">
          <button type="button" onClick={showMore}>
            Show {count(Math.min(ROWS_AT_A_TIME, rows.length - shown), `earlier ${noun}`)}
          </button>
        </div>
      )}
      {children(rows.slice(-shown))}
    </>
  );
}
