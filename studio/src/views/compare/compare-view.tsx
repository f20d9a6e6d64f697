import type { TurnDiff } from "../../../../schemas/diff.js";
import { send } from "../../api/http.js";
import { path, withQuery } from "../../api/url.js";
import { useLoad } from "../../api/use-load.js";
import { href, hrefWith, navigate, usePlace } from "../../shell/location.js";
import { Empty } from "../../ui/empty.js";
import { Link } from "../../ui/link.js";
import { Loaded } from "../../ui/loaded.js";
import { Page } from "../../ui/page.js";
import { StepPicker } from "../../ui/step-picker.js";
import { readTurn, readWindow } from "../turn/use-turn.js";
import { Comparison, type Side } from "./comparison.js";
import { TurnTitle } from "./turn-title.js";

/** A turn's last window unless the address names a step: it holds all that the model was given. */
async function loadSide(
  label: "Before" | "After",
  id: string,
  named: string | undefined,
  signal: AbortSignal,
): Promise<Side> {
  const loaded = await readTurn(id, signal);
  const { turn } = loaded;
  const step = Number(named ?? turn.stepCount);
  const choose = (chosen: number): void => navigate(hrefWith({ [`${label.toLowerCase()}Step`]: chosen }));
  const title = (
    <>
      <TurnTitle label={label} turn={turn} />
      <StepPicker label={`Step ${label.toLowerCase()}`} step={step} last={turn.stepCount} onChange={choose} />
    </>
  );
  return { title, window: (await readWindow(loaded, step, signal)).window };
}

export function CompareView({ app }: { app: string }) {
  const { param, search } = usePlace();
  const [before, after, beforeStep, afterStep] = ["before", "after", "beforeStep", "afterStep"].map(param);
  const pair = useLoad(
    before && after && search,
    async (signal) => {
      const [left, right] = await Promise.all([
        loadSide("Before", before!, beforeStep, signal),
        loadSide("After", after!, afterStep, signal),
      ]);
      const query = { against: before, againstStep: left.window.step, step: right.window.step };
      const diff = await send<TurnDiff>("GET", withQuery(path`/turns/${after!}/diff`, query), { signal });
      return { before: left, after: right, diff };
    },
    { keepLast: true },
  );
  return (
    <Page
      eyebrow={<Link to={href("turns", { app })}>Turns</Link>}
      title="Compare"
      actions={
        <Link
          className="button small"
          to={href("compare", {
            app,
            before: after,
            after: before,
            beforeStep: afterStep,
            afterStep: beforeStep,
          })}
        >
          Swap sides
        </Link>
      }
    >
      {before && after ? (
        <Loaded load={pair}>{(sides) => <Comparison {...sides} />}</Loaded>
      ) : (
        <Empty title="Choose two turns">
          Tick them under <Link to={href("turns", { app })}>Turns</Link>.
        </Empty>
      )}
    </Page>
  );
}
