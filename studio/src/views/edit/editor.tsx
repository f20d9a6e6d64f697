import { type ReactNode, useMemo, useState } from "react";
import type { Problem } from "../../../../schemas/common.js";
import { type JsonObject, pointer, pretty, readObject, valueAt, withValueAt } from "../../text/json.js";
import { TextArea } from "../../ui/field.js";
import { type Instruction, instructionsOf } from "./instructions.js";
import type { TurnHead } from "../turn/use-turn.js";
import "./editor.css";

/** What is on screen. `fault` says why the JSON that is typed is not yet a definition. */
export interface Edited {
  readonly definition: JsonObject;
  readonly fault?: string;
}

interface Props {
  turn: TurnHead;
  start: JsonObject;
  edited: Edited;
  problem: Problem | undefined;
  onChange: (edited: Edited) => void;
  /** Shown under the text. */
  children: ReactNode;
}

export function Editor({
  turn,
  start,
  edited: { definition, fault: jsonFault },
  problem,
  onChange,
  children,
}: Props) {
  const instructions = useMemo(() => instructionsOf(definition, turn), [definition, turn]);
  // With no instruction chosen, the whole definition is edited as JSON.
  const [chosen, setChosen] = useState<Instruction | undefined>(instructions[0]);
  const [json, setJson] = useState(() => pretty(start));
  const here = chosen && pointer(chosen.path);

  function choose(instruction: Instruction | undefined): void {
    setChosen(instruction);
    setJson(pretty(definition));
  }

  function editJson(text: string): void {
    setJson(text);
    const { value = definition, fault } = readObject(text);
    onChange({ definition: value, fault });
  }

  return (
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
            fault={problem?.issues?.find((issue) => issue.path === here)?.message}
            value={valueAt(definition, chosen.path) as string}
            onChange={(text) =>
              onChange({ definition: withValueAt(definition, chosen.path, text) as JsonObject })
            }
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
        {children}
      </div>
    </div>
  );
}
