import { useMemo, useState } from "react";
import type { Registered } from "../../../../schemas/app.js";
import type { Warning } from "../../../../schemas/common.js";
import type { RecordedTurn } from "../../../../schemas/turn.js";
import { send } from "../../api/http.js";
import { path, withQuery } from "../../api/url.js";
import { useAction } from "../../api/use-action.js";
import { type JsonObject, pointer, pretty, readObject, valueAt, withValueAt } from "../../text/json.js";
import { TextArea } from "../../ui/field.js";
import { Form } from "../../ui/form.js";
import { ProblemNote } from "../../ui/problem-note.js";
import { Warnings } from "../../window/warnings.js";
import { type Instruction, instructionsOf } from "./instructions.js";
import "./editor.css";

const DRAFT_LABEL = "draft";

interface Props {
  turn: RecordedTurn;
  start: JsonObject;
  onDraft: (version: string) => void;
}

export function Editor({ turn, start, onDraft }: Props) {
  const [definition, setDefinition] = useState(start);
  const instructions = useMemo(() => instructionsOf(definition, turn), [definition, turn]);
  // With no instruction chosen, the whole definition is edited as JSON.
  const [chosen, setChosen] = useState<Instruction | undefined>(instructions[0]);
  const [json, setJson] = useState(() => pretty(start));
  const [warnings, setWarnings] = useState<readonly Warning[]>([]);
  const action = useAction();
  const jsonFault = chosen ? undefined : readObject(json).fault;
  const here = chosen && pointer(chosen.path);

  function choose(instruction: Instruction | undefined): void {
    setChosen(instruction);
    setJson(pretty(definition));
  }

  function editJson(text: string): void {
    setJson(text);
    setDefinition(readObject(text).value ?? definition);
  }

  async function register(): Promise<void> {
    const url = withQuery(path`/apps/${turn.app}`, { label: DRAFT_LABEL });
    const registered = await send<Registered>("PUT", url, { body: definition });
    setWarnings(registered.warnings);
    onDraft(registered.version);
  }

  return (
    <Form label="Edit" onSubmit={() => !jsonFault && action.run(register)}>
      <div className="card editor">
        <div className="editor-list" role="group" aria-label="Instructions">
          {instructions.map((instruction) => (
            <button
              key={pointer(instruction.path)}
              type="button"
              disabled={Boolean(jsonFault)}
              data-kind={instruction.kind}
              aria-pressed={pointer(instruction.path) === here}
              onClick={() => choose(instruction)}
            >
              <span className="swatch" />
              <code>{instruction.id}</code>
              {valueAt(definition, instruction.path) !== valueAt(start, instruction.path) && (
                <span className="badge warn push">edited</span>
              )}
            </button>
          ))}
          <button type="button" aria-pressed={!chosen} onClick={() => chosen && choose(undefined)}>
            Whole definition
          </button>
        </div>
        <div className="padded stack">
          {chosen ? (
            <TextArea
              code
              rows={10}
              label={`Text of ${chosen.id}`}
              aside={here}
              fault={action.problem?.issues?.find((issue) => issue.path === here)?.message}
              value={valueAt(definition, chosen.path) as string}
              onChange={(text) => setDefinition(withValueAt(definition, chosen.path, text) as JsonObject)}
            />
          ) : (
            <TextArea
              code
              rows={10}
              label="Definition as JSON"
              fault={jsonFault}
              value={json}
              onChange={editJson}
            />
          )}
          <div className="row">
            <button className="primary" aria-busy={action.busy}>
              Run as draft
            </button>
            <span className="hint">
              Registers the edit as <code>{DRAFT_LABEL}</code> and leaves <code>live</code> alone.
            </span>
          </div>
        </div>
      </div>
      <ProblemNote problem={action.problem} />
      <Warnings warnings={warnings} />
    </Form>
  );
}
