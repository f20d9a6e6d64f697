import { type ReactNode, useId } from "react";

export interface ControlProps {
  id: string;
  "aria-invalid": boolean;
  "aria-describedby": string | undefined;
}

interface Props {
  label: string;
  /** A word beside the label, such as "required". */
  aside?: string;
  hint?: string;
  fault?: string;
  children: (control: ControlProps) => ReactNode;
}

/** A control with its label, and a hint or what is wrong with it. */
export function Field({ label, aside, hint, fault, children }: Props) {
  const id = useId();
  const note = fault || hint;
  return (
    <div className="field">
      <div className="field-head">
        <label htmlFor={id}>{label}</label>
        {aside && <span>{aside}</span>}
      </div>
      {children({ id, "aria-invalid": Boolean(fault), "aria-describedby": note ? `${id}note` : undefined })}
      {note && (
        <p id={`${id}note`} className={fault ? "fault" : "hint"}>
          {note}
        </p>
      )}
    </div>
  );
}

interface InputProps extends Omit<Props, "children"> {
  value: string;
  onChange: (value: string) => void;
}

export function TextField({
  value,
  onChange,
  placeholder,
  type,
  ...field
}: InputProps & { placeholder?: string; type?: string }) {
  return (
    <Field {...field}>
      {(control) => (
        <input
          {...control}
          {...{ type, value, placeholder }}
          autoComplete="off"
          spellCheck={false}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

export function TextArea({
  value,
  onChange,
  placeholder,
  rows = 3,
  code = false,
  ...field
}: InputProps & { placeholder?: string; rows?: number; code?: boolean }) {
  return (
    <Field {...field}>
      {(control) => (
        <textarea
          {...control}
          {...{ rows, value, placeholder }}
          className={code ? "mono" : undefined}
          spellCheck={!code}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

export type Choice = readonly [value: string, label: string];

export function SelectField({
  value,
  onChange,
  choices,
  ...field
}: InputProps & { choices: readonly Choice[] }) {
  // A link or typed JSON may hold a value that is not on offer. It is shown, not silently swapped.
  const all = choices.some(([offered]) => offered === value) ? choices : [...choices, [value, value]];
  return (
    <Field {...field}>
      {(control) => (
        <select {...control} value={value} onChange={(event) => onChange(event.target.value)}>
          {all.map(([offered, label]) => (
            <option key={offered} value={offered}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
