import { useState } from "react";
import type { App } from "../../../../schemas/app.js";
import type { ReplayedTurn } from "../../../../schemas/replay.js";
import { send } from "../../api/http.js";
import { path, withQuery } from "../../api/url.js";
import { useGet, useLoad } from "../../api/use-load.js";
import { useMayWrite } from "../../shell/caller.js";
import { href, hrefWith, navigate, usePlace } from "../../shell/location.js";
import { shortId, shortVersion } from "../../text/format.js";
import { Empty } from "../../ui/empty.js";
import { Link } from "../../ui/link.js";
import { Loaded } from "../../ui/loaded.js";
import { Page } from "../../ui/page.js";
import { Comparison } from "../compare/comparison.js";
import { TurnTitle } from "../compare/turn-title.js";
import { baseOf } from "../releases/draft-base.js";
import { type TurnHead, useTurn } from "../turn/use-turn.js";
import { Workspace } from "./workspace.js";

function Outcome({ turn, version }: { turn: TurnHead; version: string }) {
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

function Editing({ turn }: { turn: TurnHead }) {
  const { param } = usePlace();
  // The editor keeps its text as drafts are made, so it does not follow the address.
  const [start, setStart] = useState(param("version") ?? turn.version);
  const app = useGet<App>(withQuery(path`/apps/${turn.app}`, { version: start }));
  function restart(version: string): void {
    setStart(version);
    navigate(hrefWith({ version, base: version }), { replace: true });
  }
  return (
    <Loaded load={app}>
      {(loaded) => (
        <Workspace
          key={start}
          turn={turn}
          start={loaded}
          base={param("base") ?? baseOf(loaded.version) ?? loaded.version}
          onRestart={restart}
        />
      )}
    </Loaded>
  );
}

export function EditView({ app }: { app: string }) {
  const { param } = usePlace();
  const [id, version] = [param("turn"), param("version")];
  const load = useTurn(id);
  const mayWrite = useMayWrite();
  if (id === undefined)
    return <Empty title="No turn is named">Open one under Turns, then choose Edit and compare.</Empty>;
  return (
    <Page
      eyebrow={
        <Link to={href("turn", { app: load.value?.turn.app ?? app, turn: id })}>Turn {shortId(id)}</Link>
      }
      title={mayWrite ? "Edit and compare" : "Compare with a version"}
    >
      <Loaded load={load}>
        {({ turn }) => (
          <>
            {mayWrite && <Editing key={turn.id} turn={turn} />}
            {version ? (
              <Outcome turn={turn} version={version} />
            ) : (
              <Empty
                title={
                  mayWrite ? "Change an instruction and run it as a draft" : "Editing needs an admin key"
                }
              >
                The turn is assembled again with the clock, memory, state and history that it saw, so the
                difference is the edit alone.
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
