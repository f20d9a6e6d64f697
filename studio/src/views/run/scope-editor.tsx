import { useState } from "react";
import type { Problem } from "../../../../schemas/common.js";
import { pretty, readObject } from "../../text/json.js";
import { TextArea } from "../../ui/field.js";
import { Segmented } from "../../ui/segmented.js";
import { faultAt, ScopeFields } from "./scope-field.js";
import type { Shape } from "./scope-shape.js";

interface Props {
  shape: Shape;
  json: string;
  problem: Problem | undefined;
  onChange: (json: string) => void;
}

/** The scope, as a form made from its schema or as JSON. Both edit the same text. */
export function ScopeEditor({ shape, json, problem, onChange }: Props) {
  const { value, fault } = readObject(json);
  const hasForm = shape.fields.length > 0;
  const [wantsForm, setWantsForm] = useState(fault === undefined);
  const asForm = hasForm && wantsForm;
  return (
    <div className="padded stack tight">
      <div className="row">
        <h2>Scope</h2>
        {hasForm && (
          <span className="push">
            <Segmented
              label="Edit the scope as"
              value={asForm}
              choices={[
                [true, "Form"],
                [false, "JSON"],
              ]}
              onChange={(form) => setWantsForm(form && !fault)}
            />
          </span>
        )}
      </div>
      {asForm ? (
        <ScopeFields
          shape={shape}
          at="/scope"
          value={value}
          problem={problem}
          onChange={(scope) => onChange(pretty(scope))}
        />
      ) : (
        <TextArea
          code
          rows={8}
          label="Scope as JSON"
          fault={fault ?? faultAt(problem, "/scope")}
          value={json}
          onChange={onChange}
        />
      )}
    </div>
  );
}
