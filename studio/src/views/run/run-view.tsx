import { useEffect, useState } from "react";
import type { StudioModel } from "../../../../schemas/studio.js";
import type { Turn } from "../../../../schemas/turn.js";
import { send } from "../../api/http.js";
import { useAction } from "../../api/use-action.js";
import { useGet } from "../../api/use-load.js";
import { href, hrefWith, navigate, usePlace } from "../../shell/location.js";
import { tabStorage } from "../../shell/storage.js";
import { Empty } from "../../ui/empty.js";
import { Link } from "../../ui/link.js";
import { Loaded } from "../../ui/loaded.js";
import { Page } from "../../ui/page.js";
import { ProblemNote } from "../../ui/problem-note.js";
import { Inspector } from "../turn/inspector.js";
import { useTurn } from "../turn/use-turn.js";
import { ConversationCard } from "./conversation-card.js";
import { RunForm } from "./run-form.js";
import { BLANK_INPUT, inputFrom, requestOf, type RunInput } from "./run-input.js";
import { useConversation } from "./use-conversation.js";
import "./run.css";

const newSession = (): string => `studio-${crypto.getRandomValues(new Uint32Array(1))[0]!.toString(36)}`;

function Bench({ app, start }: { app: string; start: RunInput }) {
  const id = usePlace().param("turn");
  const shown = useTurn(id);
  const [input, setInput] = useState(start);
  useEffect(() => tabStorage.write(`run.${app}`, JSON.stringify(input)), [app, input]);
  const model = useGet<StudioModel>("/studio/model").value;
  const [wantsAnswer, setWantsAnswer] = useState(true);
  const action = useAction();
  const conversation = useConversation((step) => {
    // The person may have gone elsewhere while the model was answering.
    if (!location.pathname.endsWith("/run")) return;
    navigate(hrefWith({ step: step || undefined }), { replace: true });
    shown.reload();
  });

  async function run(typed: RunInput): Promise<void> {
    const asks = Boolean(model?.available) && wantsAnswer;
    const session = typed.session || (asks ? newSession() : "");
    const forModel = asks && { session, format: "openai-chat", model: model?.name ?? typed.model };
    const request = requestOf(app, { ...typed, ...forModel });
    const turn = await send<Turn>("POST", "/turns", { body: { ...request, dryRun: undefined } });
    navigate(href("run", { app, turn: turn.id }));
    if (!asks) return;
    setInput((latest) => ({ ...latest, session, brief: "" }));
    conversation.begin(turn, session);
  }

  function startOver(): void {
    conversation.clear();
    setInput({ ...input, session: "" });
  }

  return (
    <Page
      title="Run"
      actions={
        id && (
          <>
            <Link className="button small" to={href("turn", { app, turn: id })}>
              Open turn
            </Link>
            <Link className="button small" to={href("edit", { app, turn: id })}>
              Edit and compare
            </Link>
          </>
        )
      }
    >
      <div className="with-side">
        <RunForm
          app={app}
          input={input}
          action={action}
          onChange={setInput}
          onRun={(typed) => !conversation.action.busy && action.run(() => run(typed))}
        >
          {model?.available && (
            <label className="row">
              <input
                type="checkbox"
                checked={wantsAnswer}
                onChange={(event) => setWantsAnswer(event.target.checked)}
              />
              Ask {model.name ?? "the model"}
            </label>
          )}
        </RunForm>
        <div className="stack">
          <ProblemNote problem={action.problem} />
          {conversation.messages.length > 0 && (
            <ConversationCard conversation={conversation} onNew={startOver} />
          )}
          {id ? (
            <Loaded load={shown}>{(loaded) => <Inspector loaded={loaded} />}</Loaded>
          ) : (
            <div className="card">
              <Empty title="See what the model would be given">
                Fill in the scope, write a brief and run the turn. Its window shows here, section by section.
                {model?.available === false && (
                  <>
                    {" "}
                    Start the server with <code>--model-url</code> to see a model’s answer too.
                  </>
                )}
              </Empty>
            </div>
          )}
        </div>
      </div>
    </Page>
  );
}

/** The form starts from the turn that the address names with `from`, or else as it was left in this tab. */
export function RunView({ app }: { app: string }) {
  const { param } = usePlace();
  const [{ from, version, left }] = useState(() => {
    const stored = tabStorage.read(`run.${app}`);
    return {
      from: param("from") ?? (stored ? undefined : param("turn")),
      version: param("version"),
      left: { ...BLANK_INPUT, ...(JSON.parse(stored ?? "{}") as Partial<RunInput>) },
    };
  });
  const source = useTurn(from);
  const bench = (start: RunInput) => (
    <Bench app={app} start={{ ...start, version: version ?? start.version }} />
  );
  return from === undefined ? (
    bench(left)
  ) : (
    <Loaded load={source}>{({ turn }) => bench(inputFrom(turn))}</Loaded>
  );
}
