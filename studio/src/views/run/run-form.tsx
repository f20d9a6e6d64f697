import { type ReactNode, useMemo } from "react";
import type { App, VersionItem } from "../../../../schemas/app.js";
import type { TurnRequest } from "../../../../schemas/turn.js";
import { path, withQuery } from "../../api/url.js";
import type { Action } from "../../api/use-action.js";
import { send } from "../../api/http.js";
import { useLoad } from "../../api/use-load.js";
import { usePages } from "../../api/use-pages.js";
import { shortVersion } from "../../text/format.js";
import { pretty, readObject, valueAt } from "../../text/json.js";
import { type Choice, SelectField, TextArea, TextField } from "../../ui/field.js";
import { Form } from "../../ui/form.js";
import { ProblemNote } from "../../ui/problem-note.js";
import type { RunInput } from "./run-input.js";
import { ScopeEditor } from "./scope-editor.js";
import { faultAt } from "./scope-field.js";
import { blankOf, shapeOf } from "./scope-shape.js";

const FORMATS: Record<NonNullable<TurnRequest["format"]>, string> = {
  "openai-chat": "OpenAI Chat",
  "openai-responses": "OpenAI Responses",
  anthropic: "Anthropic",
  gemini: "Gemini",
  bedrock: "Bedrock",
  messages: "Messages",
};

interface Props {
  app: string;
  input: RunInput;
  action: Action;
  /** What is sent where no format or model is chosen, if not the app's own. */
  unlessChosen?: { format: keyof typeof FORMATS; model?: string };
  onChange: (input: RunInput) => void;
  onRun: (input: RunInput) => void;
  /** Shown beside the button. */
  children: ReactNode;
}

export function RunForm({ app, input, action, unlessChosen, onChange, onRun, children }: Props) {
  const url = withQuery(path`/apps/${app}`, { version: input.version });
  const chosen = useLoad(url, (signal) => send<App>("GET", url, { signal }), { keepLast: true });
  const versions = usePages<VersionItem>(path`/apps/${app}/versions`).value ?? [];
  const definition = chosen.value?.definition;
  const schema = valueAt(definition, ["ambient", "scope"]);
  const shape = useMemo(() => (schema === undefined ? undefined : shapeOf(schema)), [schema]);
  const agents = Object.keys(valueAt(definition, ["agents"]) ?? {});

  const agent = input.agent ?? agents[0] ?? "";
  const scope = shape && (input.scope ?? pretty(blankOf(shape, true) ?? {}));
  const bind = (name: keyof RunInput) => ({
    value: input[name] ?? "",
    fault: faultAt(action.problem, `/${name}`),
    onChange: (value: string) => onChange({ ...input, [name]: value }),
  });
  const versionChoices = [
    ...versions.flatMap(({ labels }) => labels.map((label): Choice => [label, label])),
    ...versions.map(({ version }): Choice => [version, shortVersion(version)]),
  ];

  return (
    <Form label="Run a turn" className="card divided" onSubmit={() => onRun({ ...input, agent, scope })}>
      <div className="padded stack tight">
        <div className="pair">
          <SelectField label="Version" choices={versionChoices} {...bind("version")} />
          <SelectField
            label="Agent"
            choices={[...agents.map((name): Choice => [name, name]), ["", "No agent"]]}
            {...bind("agent")}
            value={agent}
          />
        </div>
        <div className="pair">
          <TextField label="Subject" placeholder="None" {...bind("subject")} />
          <TextField label="Session" placeholder="None" {...bind("session")} />
        </div>
        <details>
          <summary>
            Format, model and other fields{" "}
            {(input.format || input.model || input.others) && <span className="badge warn">set</span>}
          </summary>
          <div className="stack tight">
            <div className="pair">
              <SelectField
                label="Format"
                choices={[
                  ["", unlessChosen ? `${FORMATS[unlessChosen.format]}, for the model` : "The app’s own"],
                  ...Object.entries(FORMATS),
                ]}
                {...bind("format")}
              />
              <TextField
                label="Model"
                placeholder={unlessChosen?.model ?? "The app’s own"}
                {...bind("model")}
              />
            </div>
            <TextArea
              code
              rows={4}
              label="Other fields"
              aside="JSON"
              placeholder={'{ "budget": { "contextTokens": 8000 } }'}
              {...bind("others")}
              fault={readObject(input.others).fault}
            />
          </div>
        </details>
        <ProblemNote problem={chosen.problem} retry={chosen.reload} />
      </div>
      {shape && (
        <ScopeEditor
          key={chosen.value?.version}
          shape={shape}
          json={scope!}
          problem={action.problem}
          onChange={bind("scope").onChange}
        />
      )}
      <div className="padded stack tight run-foot">
        {chosen.value && chosen.value.version !== chosen.value.labels.live && (
          <div className="note warn">
            <div className="row">
              This runs version {shortVersion(chosen.value.version)}, which is not live.
              <button type="button" className="small" onClick={() => onChange({ ...input, version: "live" })}>
                Use live
              </button>
            </div>
          </div>
        )}
        <TextArea label="Brief" placeholder="The user’s message" {...bind("brief")} />
        <div className="row">
          <button className="primary" aria-busy={action.busy}>
            Run
          </button>
          {children}
          <span className="push hint">
            <kbd>Ctrl</kbd> <kbd>Enter</kbd>
          </span>
        </div>
      </div>
    </Form>
  );
}
