interface Props {
  label: string;
  step: number;
  last: number;
  onChange: (step: number) => void;
}

/** Chooses one of a turn's windows. A turn with no steps has no choice to offer. */
export function StepPicker({ label, step, last, onChange }: Props) {
  if (last === 0) return null;
  return (
    <select
      className="step-picker"
      aria-label={label}
      value={step}
      onChange={(event) => onChange(Number(event.target.value))}
    >
      {Array.from({ length: last + 1 }, (_, number) => (
        <option key={number} value={number}>
          {number === 0 ? "Opening" : `Step ${number} of ${last}`}
        </option>
      ))}
    </select>
  );
}
