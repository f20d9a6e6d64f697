interface Props<Value> {
  label: string;
  value: Value;
  choices: readonly (readonly [Value, string])[];
  onChange: (value: Value) => void;
}

export function Segmented<Value>({ label, value, choices, onChange }: Props<Value>) {
  return (
    <div className="segmented" role="group" aria-label={label}>
      {choices.map(([choice, text]) => (
        <button key={text} type="button" aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {text}
        </button>
      ))}
    </div>
  );
}
