import { useState } from "react";
import type { App } from "../../../../schemas/app.js";
import type { ReplayedTurn } from "../../../../schemas/replay.js";
import type { RecordedTurn } from "../../../../schemas/turn.js";
import { send } from "../../api/http.js";
import { path, withQuery } from "../../api/url.js";
import { useGet, useLoad } from "../../api/use-load.js";
import { href, hrefWith, navigate, usePlace } from "../../shell/location.js";
import { shortId, shortVersion } from "../../text/format.js";
import { Empty } from "../../ui/empty.js";
import { Link } from "../../ui/link.js";
import { Loaded } from "../../ui/loaded.js";
import { Page } from "../../ui/page.js";
import { Comparison } from "../compare/comparison.js";
import { TurnTitle } from "../compare/turn-title.js";
import { useTurn } from "../turn/use-turn.js";
import { Editor } from "./editor.js";

function Outcome({ turn, version }: { turn: RecordedTurn; version: string }) {
  const replay = useLoad(
    `${turn.id} ${version}`,
    (signal) =>
      send<ReplayedTurn>("POST", path`/turns/${turn.id}/replay`, { body: { version, diff: true }, signal }),
    { keepLast: true },
  );
  const title = (
    <>
      <h2>Draft</h2>
      <span className="muted">the same turn · version {shortVersion(replay.value?.version ?? version)}</span>
    </>
  );
  return (
    <Loaded load={replay}>
      {(window) => (
        <Comparison
          before={{ title: <TurnTitle label="Recorded" turn={turn} />, window: turn }}
          after={{ title, window }}
          diff={window.diff!}
        />
      )}
    </Loaded>
  );
}

function Workspace({ turn, version }: { turn: RecordedTurn; version: string | undefined }) {
  // The editor keeps its text as drafts are made, so it does not follow the address.
  const [start, setStart] = useState(version ?? turn.version);
  const app = useGet<App>(withQuery(path`/apps/${turn.app}`, { version: start }));
  const live = app.value?.labels.live;
  const show = (chosen: string): void => navigate(hrefWith({ version: chosen }), { replace: true });
  return (
    <>
      {live !== undefined && start === turn.version && live !== start && (
        <div className="note">
          <div className="row">
            This turn ran under version {shortVersion(start)}, and live is {shortVersion(live)}. A draft made
            from it lacks what live has changed.
            <button
              type="button"
              className="small push"
              onClick={() => {
                setStart(live);
                show(live);
              }}
            >
              Start from live
            </button>
          </div>
        </div>
      )}
      <Loaded load={app}>
        {({ definition }) => <Editor key={start} turn={turn} start={definition} onDraft={show} />}
      </Loaded>
      {version ? (
        <Outcome turn={turn} version={version} />
      ) : (
        <Empty title="Change an instruction and run it as a draft">
          The turn is assembled again with the clock, memory, state and history that it saw, so the difference
          is your edit alone.
        </Empty>
      )}
    </>
  );
}

export function EditView({ app }: { app: string }) {
  const { param } = usePlace();
  const [id, version] = [param("turn"), param("version")];
  const load = useTurn(id);
  const owner = load.value?.turn.app ?? app;
  if (id === undefined)
    return <Empty title="No turn is named">Open one under Turns, then choose Edit and compare.</Empty>;
  return (
    <Page
      eyebrow={<Link to={href("turn", { app: owner, turn: id })}>Turn {shortId(id)}</Link>}
      title="Edit and compare"
      actions={
        version && (
          <>
            <Link className="button small" to={href("run", { app: owner, from: id, version })}>
              Open draft in Run
            </Link>
            <Link className="button small primary" to={href("releases", { app: owner, version })}>
              Review and promote
            </Link>
          </>
        )
      }
    >
      <Loaded load={load}>{({ turn }) => <Workspace key={turn.id} turn={turn} version={version} />}</Loaded>
    </Page>
  );
}
