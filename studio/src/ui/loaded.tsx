import type { ReactNode } from "react";
import type { Load } from "../api/use-load.js";
import { ProblemNote } from "./problem-note.js";

/** Its content once the value is here; until then, that it is loading or why it failed. */
export function Loaded<Value>({
  load,
  children,
}: {
  load: Load<Value>;
  children: (value: Value) => ReactNode;
}) {
  if (load.problem) return <ProblemNote problem={load.problem} retry={load.reload} />;
  if (load.value !== undefined) return children(load.value);
  return (
    <p className="loading" role="status">
      Loading…
    </p>
  );
}
