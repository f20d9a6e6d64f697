import { useState } from "react";
import type { App } from "../../../../schemas/app.js";
import { send } from "../../api/http.js";
import { path } from "../../api/url.js";
import { useAction } from "../../api/use-action.js";
import { useMayWrite } from "../../shell/caller.js";
import { hrefWith, navigate, usePlace } from "../../shell/location.js";
import { count, figure, shortVersion } from "../../text/format.js";
import { Card } from "../../ui/card.js";
import { ProblemNote } from "../../ui/problem-note.js";
import { Segmented } from "../../ui/segmented.js";
import { DefinitionChanges } from "./definition-changes.js";
import { baseOf, noteBase } from "./draft-base.js";
import { ReplayDetails, ReplayTotals } from "./replay-report.js";
import { useReplay } from "./use-replay.js";

const DEPTHS = [200, 1000, 10_000].map((turns) => [turns, figure(turns)] as const);

interface Props {
  shown: App;
  /** It was registered before the live version. */
  older: boolean;
  reload: () => void;
}

/** What a version would do to recorded turns, and then the button that makes it live. */
export function Review({
  shown: {
    app,
    version,
    labels: { live },
    served,
  },
  older,
  reload,
}: Props) {
  const mayWrite = useMayWrite();
  const [liveAtFirst] = useState(live);
  const base = usePlace().param("base") ?? baseOf(version) ?? liveAtFirst;
  const conflicts = base !== undefined && live !== undefined && base !== live;
  const [most, setMost] = useState(200);
  const { load, done } = useReplay(app, version, most);
  const action = useAction();
  const items = load.value?.items;
  const refused = items?.filter(({ outcome }) => outcome === "refused").length ?? 0;

  async function release(): Promise<void> {
    try {
      // If live has moved since it was read, this is refused, and the reload shows what it gained.
      await send("PUT", path`/apps/${app}/labels/live`, { body: { version, basedOn: live } });
      noteBase(version, undefined);
      navigate(hrefWith({ base: undefined }), { replace: true });
    } finally {
      reload();
    }
  }

  return (
    <div className="stack">
      <Card
        title={`Replay under ${shortVersion(version)}`}
        aside={
          <>
            Latest turns{" "}
            <Segmented label="Turns to replay" value={most} choices={DEPTHS} onChange={setMost} />
          </>
        }
      >
        <div className="padded stack">
          {load.busy && <p role="status">Replaying… {count(done, "turn")} so far.</p>}
          <ProblemNote problem={load.problem} retry={load.reload} />
          {items && <ReplayTotals items={items} />}
          {refused > 0 && (
            <p className="note bad">
              This version would refuse {count(refused, "turn")} that the app has run.
            </p>
          )}
          {conflicts && (
            <p className="note bad">
              Conflict: live has moved from {shortVersion(base)} to {shortVersion(live)}. This version lacks
              what live gained, shown below, and would undo it.
            </p>
          )}
          {served && mayWrite && (
            <p className="note warn">
              This server loads the app from a folder, which will replace this release when it is next loaded.
              Copy the change into the folder to keep it.
            </p>
          )}
          <div className="row">
            {mayWrite && (
              <button
                type="button"
                className="primary"
                disabled={load.busy}
                aria-busy={action.busy}
                onClick={() => action.run(release)}
              >
                {older && !conflicts ? "Roll back to this version" : "Promote to live"}
                {(refused > 0 || load.problem || conflicts) && " anyway"}
              </button>
            )}
            <span className="hint">
              {items?.length === 0
                ? "There is no recorded turn to replay."
                : "Each turn is set against its window as recorded. No model is called."}
              {load.value?.partial && " Older turns were not replayed."}
            </span>
          </div>
          <ProblemNote problem={action.problem} />
        </div>
      </Card>
      {conflicts && <DefinitionChanges title="What live gained" app={app} from={base} to={live} />}
      {live !== undefined && (
        <DefinitionChanges title="From live to this version" app={app} from={live} to={version} />
      )}
      {items && <ReplayDetails app={app} version={version} items={items} />}
    </div>
  );
}
