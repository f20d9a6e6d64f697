import type { TurnItem } from "../../../../schemas/turn.js";
import { withQuery } from "../../api/url.js";
import { usePages } from "../../api/use-pages.js";
import { useMayWrite } from "../../shell/caller.js";
import { href, hrefWith, navigate, usePlace } from "../../shell/location.js";
import { Empty } from "../../ui/empty.js";
import { Link } from "../../ui/link.js";
import { Loaded } from "../../ui/loaded.js";
import { More } from "../../ui/more.js";
import { Page } from "../../ui/page.js";
import type { Column } from "../../ui/table.js";
import { type Filter, FILTERS, Filters } from "./filters.js";
import { TURN_COLUMNS, TurnTable } from "./turn-table.js";

/** Picks live in the address, so two turns can be chosen under different filters. */
function pickColumn(picks: readonly string[]): Column<TurnItem> {
  function toggle(id: string): void {
    const pick = picks.includes(id) ? picks.filter((other) => other !== id) : [...picks.slice(0, 1), id];
    navigate(hrefWith({ pick }), { replace: true });
  }
  return {
    title: "Compare",
    hideTitle: true,
    cell: ({ id, preview }) => (
      <input
        type="checkbox"
        aria-label={`Compare: ${preview || id}`}
        checked={picks.includes(id)}
        onChange={() => toggle(id)}
      />
    ),
  };
}

function PickBar({ app, picks }: { app: string; picks: readonly string[] }) {
  // Ids sort by time, so the older turn is the one on the left.
  const [before, after] = picks.toSorted();
  return (
    <div className="card padded row pick-bar">
      {after === undefined ? (
        <span className="muted">Tick one more turn to compare</span>
      ) : (
        <Link className="button primary" to={href("compare", { app, before, after })}>
          Compare
        </Link>
      )}
      <button
        type="button"
        className="quiet"
        onClick={() => navigate(hrefWith({ pick: undefined }), { replace: true })}
      >
        Untick
      </button>
    </div>
  );
}

export function TurnsView({ app }: { app: string }) {
  const { param, params } = usePlace();
  const filter = Object.fromEntries(FILTERS.map((name) => [name, param(name) ?? ""])) as Filter;
  const turns = usePages<TurnItem>(withQuery("/turns", { app, ...filter }));
  const picks = params("pick");
  const mayWrite = useMayWrite();
  const empty = Object.values(filter).some(Boolean) ? (
    <Empty title="No turn matches">
      Agents, sessions and subjects must match exactly. Clear a filter, or widen the time.
    </Empty>
  ) : (
    <Empty title="No turns yet">
      Each <code>POST /turns</code> is recorded here.{" "}
      {mayWrite && <Link to={href("run", { app })}>Run one.</Link>}
    </Empty>
  );
  return (
    <Page
      title="Turns"
      actions={
        <>
          <span className="muted">Tick two turns to compare them</span>
          <button type="button" onClick={turns.reload} aria-busy={turns.busy}>
            Refresh
          </button>
        </>
      }
    >
      <Filters app={app} filter={filter} />
      <div className="card">
        <Loaded load={turns}>
          {(items) =>
            items.length === 0 ? (
              empty
            ) : (
              <TurnTable turns={items} columns={[pickColumn(picks), ...Object.values(TURN_COLUMNS)]} />
            )
          }
        </Loaded>
        <More pages={turns} />
      </div>
      {picks.length > 0 && <PickBar app={app} picks={picks} />}
    </Page>
  );
}
