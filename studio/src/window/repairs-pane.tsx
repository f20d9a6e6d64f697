import type { Receipt } from "../../../schemas/receipt.js";
import { LongText } from "../ui/long-text.js";
import { Pane } from "./pane.js";

type Repair = Receipt["repairs"][number];

function placeOf({ seq, from, to }: Repair): string {
  return [seq !== undefined && `message ${seq}`, from !== undefined && to !== undefined && `${from} → ${to}`]
    .filter(Boolean)
    .join(": ");
}

/** How the window differs from what was sent or stored. A repair that recurs is told once, with its places. */
export function RepairsPane({ repairs }: { repairs: readonly Repair[] }) {
  if (repairs.length === 0) return null;
  const lines = [...Map.groupBy(repairs, ({ code, message }) => `${code}: ${message}`)].map(
    ([what, alike]) => {
      const places = alike.map(placeOf).filter(Boolean);
      return places.length > 0 ? `${what} (${places.join(", ")})` : what;
    },
  );
  return (
    <Pane id="repairs" kind="tools" badge={<span className="badge">receipt</span>}>
      <LongText text={lines.join("\n")} />
    </Pane>
  );
}
