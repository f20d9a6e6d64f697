import { useState } from "react";
import type { App, Registered } from "../../../../schemas/app.js";
import type { Warning } from "../../../../schemas/common.js";
import { send } from "../../api/http.js";
import { path, withQuery } from "../../api/url.js";
import { useAction } from "../../api/use-action.js";
import { href, hrefWith, navigate } from "../../shell/location.js";
import { shortVersion } from "../../text/format.js";
import { Form } from "../../ui/form.js";
import { ProblemNote } from "../../ui/problem-note.js";
import { Warnings } from "../../window/warnings.js";
import { noteBase } from "../releases/draft-base.js";
import { type Edited, Editor } from "./editor.js";
import type { TurnHead } from "../turn/use-turn.js";

const DRAFT_LABEL = "draft";

function BehindLive({
  base,
  live,
  hasEdits,
  onRestart,
}: {
  base: string;
  live: string;
  hasEdits: boolean;
  onRestart: () => void;
}) {
  const [asking, setAsking] = useState(false);
  return (
    <div className="note">
      <div className="row">
        {asking
          ? "Starting from live discards the text that you have edited here."
          : `This starts from version ${shortVersion(base)}, and live is ${shortVersion(live)}. A draft made from it lacks what live has changed.`}
        <button
          type="button"
          className="small push"
          onClick={hasEdits && !asking ? () => setAsking(true) : onRestart}
        >
          {asking ? "Discard my edits" : "Start from live"}
        </button>
        {asking && (
          <button type="button" className="small" onClick={() => setAsking(false)}>
            Keep them
          </button>
        )}
      </div>
    </div>
  );
}

interface Props {
  turn: TurnHead;
  start: App;
  /** The version that the edit set out from. Promoting it is a conflict unless that is still live. */
  base: string;
  onRestart: (version: string) => void;
}

/** Each way out of the editor first registers what is on screen, so nothing older can be run or released. */
export function Workspace({ turn, start, base, onRestart }: Props) {
  const { app, labels } = start;
  const [edited, setEdited] = useState<Edited>({ definition: start.definition });
  const [registered, setRegistered] = useState({ definition: start.definition, warnings: [] as Warning[] });
  const action = useAction();

  function registerThen(next?: (version: string) => string): void {
    if (edited.fault) return;
    const { definition } = edited;
    action.run(async () => {
      const url = withQuery(path`/apps/${app}`, { label: DRAFT_LABEL });
      const { version, warnings } = await send<Registered>("PUT", url, { body: definition });
      setRegistered({ definition, warnings });
      noteBase(version, base);
      navigate(hrefWith({ version, base }), { replace: true });
      if (next) navigate(next(version));
    });
  }

  return (
    <Form label="Edit" onSubmit={() => registerThen()}>
      {labels.live !== undefined && labels.live !== base && (
        <BehindLive
          base={base}
          live={labels.live}
          hasEdits={
            edited.definition !== start.definition || start.version !== base || edited.fault !== undefined
          }
          onRestart={() => onRestart(labels.live!)}
        />
      )}
      <Editor
        turn={turn}
        start={start.definition}
        edited={edited}
        problem={action.problem}
        onChange={setEdited}
      >
        <div className="row">
          <button className="primary" aria-busy={action.busy}>
            Run as draft
          </button>
          <button
            type="button"
            onClick={() => registerThen((version) => href("run", { app, from: turn.id, version }))}
          >
            Open draft in Run
          </button>
          <button
            type="button"
            onClick={() => registerThen((version) => href("releases", { app, version, base }))}
          >
            Review and promote
          </button>
          <span className="hint" role="status">
            {edited.definition === registered.definition ? (
              <>
                Each registers this text as <code>{DRAFT_LABEL}</code> and leaves <code>live</code> alone.
              </>
            ) : (
              "Your latest edits have not been run, so they are not shown below."
            )}
          </span>
        </div>
      </Editor>
      <ProblemNote problem={action.problem} />
      <Warnings warnings={registered.warnings} />
    </Form>
  );
}
