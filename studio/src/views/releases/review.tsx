import { useState } from "react";
import { send } from "../../api/http.js";
import { path } from "../../api/url.js";
import { useAction } from "../../api/use-action.js";
import { count, figure, shortVersion } from "../../text/format.js";
import { Card } from "../../ui/card.js";
import { ProblemNote } from "../../ui/problem-note.js";
import { Segmented } from "../../ui/segmented.js";
import { ReplayDetails, ReplayTotals } from "./replay-report.js";
import { useReplay } from "./use-replay.js";

const DEPTHS = [200, 1000, 10_000].map((turns) => [turns, figure(turns)] as const);

interface Props {
  app: string;
  version: string;
  /** It was registered before the live version. */
  older: boolean;
  onReleased: () => void;
}

/** What a version would do to recorded turns, and then the button that makes it live. */
export function Review({ app, version, older, onReleased }: Props) {
  const [most, setMost] = useState(200);
  const { load, done } = useReplay(app, version, most);
  const action = useAction();
  const items = load.value?.items;
  const refused = items?.filter(({ outcome }) => outcome === "refused").length ?? 0;

  async function release(): Promise<void> {
    await send("PUT", path`/apps/${app}/labels/live`, { body: { version } });
    onReleased();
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
          <div className="row">
            <button
              type="button"
              className="primary"
              disabled={load.busy}
              aria-busy={action.busy}
              onClick={() => action.run(release)}
            >
              {older ? "Roll back to this version" : "Promote to live"}
              {(refused > 0 || load.problem) && " anyway"}
            </button>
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
      {items && <ReplayDetails app={app} version={version} items={items} />}
    </div>
  );
}
