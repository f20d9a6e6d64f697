import { useState } from "react";
import type { Problem } from "../../../../schemas/common.js";
import { isObject, member, parseJson, pointer, withValueAt } from "../../text/json.js";
import { type Choice, SelectField, TextField } from "../../ui/field.js";
import { blankOf, type Shape } from "./scope-shape.js";

/** What the server said about a field, or about anything inside it. */
export function faultAt(problem: Problem | undefined, at: string): string | undefined {
  const issues = problem?.issues?.filter(({ path }) => path === at || path.startsWith(`${at}/`));
  return (
    issues
      ?.map(({ path, message }) => (path === at ? message : `${path.slice(at.length + 1)}: ${message}`))
      .join(" ") || undefined
  );
}

interface Props {
  shape: Shape;
  /** A JSON Pointer into the turn's request. */
  at: string;
  value: unknown;
  problem: Problem | undefined;
  onChange: (value: unknown) => void;
}

const asText = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");

/** What is not JSON goes as a string, for the server to refuse beside the field. */
function fromText(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

function ScopeField({ name, required, ...props }: Props & { name: string; required: boolean }) {
  const { shape, at, value, problem, onChange } = props;
  // Half a number, such as "1.", must stay as it was typed.
  const [typed, setTyped] = useState(value === null ? "" : asText(value));
  const blank = blankOf(shape, required);
  const field = {
    label: name,
    aside: required ? "required" : undefined,
    hint: shape.description,
    fault: faultAt(problem, at),
  };
  const unset = shape.fallback === undefined ? "" : `${asText(shape.fallback)} (default)`;

  if (shape.control === "group") {
    const isEmpty = (group: unknown): boolean => isObject(group) && Object.keys(group).length === 0;
    return (
      <fieldset>
        <legend>{name}</legend>
        <ScopeFields {...props} onChange={(group) => onChange(isEmpty(group) ? blank : group)} />
      </fieldset>
    );
  }
  if (shape.control === "choice") {
    const choices = shape.choices.map((choice): Choice => [JSON.stringify(choice), asText(choice)]);
    return (
      <SelectField
        {...field}
        choices={[["", unset], ...choices]}
        value={JSON.stringify(value) ?? ""}
        onChange={(json) => onChange(json ? parseJson(json) : undefined)}
      />
    );
  }

  function type(text: string): void {
    setTyped(text);
    if (text === "") onChange(blank);
    else onChange(shape.control === "text" ? text : fromText(text));
  }
  const placeholder =
    blank === null ? "null" : unset || { text: "", number: "A number", json: "JSON" }[shape.control];
  return <TextField {...field} placeholder={placeholder} value={typed} onChange={type} />;
}

export function ScopeFields({ shape, at, value, problem, onChange }: Props) {
  const places = shape.fields.map(({ name }) => at + pointer([name]));
  const inAField = (path: string): boolean => places.some((place) => `${path}/`.startsWith(`${place}/`));
  const fault =
    problem && faultAt({ ...problem, issues: problem.issues?.filter(({ path }) => !inAField(path)) }, at);
  return (
    <div className="stack tight">
      {shape.fields.map((field, index) => (
        <ScopeField
          key={field.name}
          {...field}
          at={places[index]!}
          value={member(value, field.name)}
          problem={problem}
          onChange={(changed) => onChange(withValueAt(value, [field.name], changed))}
        />
      ))}
      {fault && <p className="fault">{fault}</p>}
    </div>
  );
}
