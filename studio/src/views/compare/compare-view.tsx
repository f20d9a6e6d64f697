import type { TurnDiff } from "../../../../schemas/replay.js";
import type { RecordedTurn } from "../../../../schemas/turn.js";
import { send } from "../../api/http.js";
import { path, withQuery } from "../../api/url.js";
import { useLoad } from "../../api/use-load.js";
import { href, usePlace } from "../../shell/location.js";
import { Empty } from "../../ui/empty.js";
import { Link } from "../../ui/link.js";
import { Loaded } from "../../ui/loaded.js";
import { Page } from "../../ui/page.js";
import { Comparison } from "./comparison.js";
import { TurnTitle } from "./turn-title.js";

function loadPair(before: string, after: string, signal: AbortSignal) {
  return Promise.all([
    send<RecordedTurn>("GET", path`/turns/${before}`, { signal }),
    send<RecordedTurn>("GET", path`/turns/${after}`, { signal }),
    send<TurnDiff>("GET", withQuery(path`/turns/${after}/diff`, { against: before }), { signal }),
  ]);
}

export function CompareView({ app }: { app: string }) {
  const { param } = usePlace();
  const [before, after] = [param("before"), param("after")];
  const pair = useLoad(before && after && `${before} ${after}`, (signal) =>
    loadPair(before!, after!, signal),
  );
  return (
    <Page
      eyebrow={<Link to={href("turns", { app })}>Turns</Link>}
      title="Compare"
      actions={
        <Link className="button small" to={href("compare", { app, before: after, after: before })}>
          Swap sides
        </Link>
      }
    >
      {before && after ? (
        <Loaded load={pair}>
          {([left, right, diff]) => (
            <Comparison
              before={{ title: <TurnTitle label="Before" turn={left} />, window: left }}
              after={{ title: <TurnTitle label="After" turn={right} />, window: right }}
              diff={diff}
            />
          )}
        </Loaded>
      ) : (
        <Empty title="Choose two turns">
          Tick them under <Link to={href("turns", { app })}>Turns</Link>.
        </Empty>
      )}
    </Page>
  );
}
