import { useState } from "react";

/** What is typed in place of a value of the address. It starts afresh when that changes, as on Back. */
export function useDraft<Value>(applied: Value): [Value, (typed: Value) => void] {
  const key = JSON.stringify(applied);
  const [draft, setDraft] = useState({ key, typed: applied });
  if (draft.key !== key) setDraft({ key, typed: applied });
  return [draft.typed, (typed) => setDraft({ key, typed })];
}
