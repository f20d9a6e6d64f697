import { useRef, useState } from "react";
import type { StudioModel } from "../../../../schemas/studio.js";
import type { Turn } from "../../../../schemas/turn.js";
import { send } from "../../api/http.js";
import { useAction } from "../../api/use-action.js";
import { href, navigate, usePlace } from "../../shell/location.js";
import { Empty } from "../../ui/empty.js";
import { Link } from "../../ui/link.js";
import { Loaded } from "../../ui/loaded.js";
import { Page } from "../../ui/page.js";
import { ProblemNote } from "../../ui/problem-note.js";
import { Inspector } from "../turn/inspector.js";
import { useTurn } from "../turn/use-turn.js";
import { ConversationCard } from "./conversation-card.js";
import { RunForm } from "./run-form.js";
import { isConversation, requestOf, type RunInput } from "./run-input.js";
import { useConversation } from "./use-conversation.js";
import "./run.css";

const CHAT = "openai-chat";

const newName = (): string => `studio-${crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36)}`;

function NothingRun({ model }: { model: StudioModel }) {
  return (
    <div className="card">
      <Empty title="See what the model would be given">
        Fill in the scope, write a brief and run the turn. Its window shows here, section by section.{" "}
        {!model.available && (
          <>
            Start the server with <code>--model-url</code> to see a model’s answer too.
          </>
        )}
      </Empty>
    </div>
  );
}

interface Props {
  app: string;
  model: StudioModel;
  start: RunInput;
  /** `start` holds nothing of a recorded turn. */
  isBlank: boolean;
  keep: (left: RunInput | { turn: string }) => void;
}

export function Bench({ app, model, start, isBlank, keep }: Props) {
  const id = usePlace().param("turn");
  const shown = useTurn(id);
  const [input, setInput] = useState(start);
  const isUnrecorded = useRef(isBlank);
  const [wantsAnswer, setWantsAnswer] = useState(true);
  const canAsk = input.format === "" || input.format === CHAT;
  const asks = model.available && wantsAnswer && canAsk;
  const action = useAction();
  const turn = shown.value?.turn;
  const session = turn && isConversation(turn) ? turn.session : undefined;
  const conversation = useConversation(app, session, shown.reload);
  // The same form, sent again after a lost reply, must not open a second turn.
  const attempt = useRef<{ form: string; name: string }>();

  function change(typed: RunInput): void {
    setInput(typed);
    if (isUnrecorded.current) keep(typed);
  }

  async function run(typed: RunInput): Promise<void> {
    const form = JSON.stringify([typed, asks]);
    if (attempt.current?.form !== form) attempt.current = { form, name: newName() };
    const { name } = attempt.current;
    const forModel = asks && {
      session: typed.session || name,
      format: CHAT,
      model: typed.model || (model.name ?? ""),
    };
    const opened = await send<Turn>("POST", "/turns", {
      body: requestOf(app, { ...typed, ...forModel }, asks),
      idempotencyKey: name,
    });
    attempt.current = undefined;
    isUnrecorded.current = false;
    keep({ turn: opened.id });
    navigate(href("run", { app, turn: opened.id }));
    if (!forModel) return;
    setInput((latest) => ({ ...latest, session: forModel.session, brief: "" }));
    conversation.goOn(opened);
  }

  function startOver(): void {
    setInput({ ...input, session: "" });
    navigate(href("run", { app, from: id }));
  }

  return (
    <Page
      title="Run"
      actions={
        turn && (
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
          unlessChosen={asks ? { format: CHAT, model: model.name } : undefined}
          onChange={change}
          onRun={(typed) => !conversation.action.busy && action.run(() => run(typed))}
        >
          {model.available && (
            <label className="row">
              <input
                type="checkbox"
                checked={asks}
                disabled={!canAsk}
                onChange={(event) => setWantsAnswer(event.target.checked)}
              />
              Ask {model.name ?? "the model"} {!canAsk && "(it takes only OpenAI Chat)"}
            </label>
          )}
        </RunForm>
        <div className="stack">
          <ProblemNote problem={action.problem} />
          {session !== undefined && <ConversationCard conversation={conversation} onNew={startOver} />}
          {/* After a refusal, the last window would pass for that of the refused request. */}
          {!action.problem &&
            (id ? (
              <Loaded load={shown}>{(loaded) => <Inspector loaded={loaded} />}</Loaded>
            ) : (
              <NothingRun model={model} />
            ))}
        </div>
      </div>
    </Page>
  );
}
