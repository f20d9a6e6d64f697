import type { Warning } from "../../../schemas/common.js";

/** Warnings and repairs: each a code and a sentence. */
export function ReceiptNotes({ title, notes }: { title: string; notes: readonly Warning[] }) {
  if (notes.length === 0) return null;
  return (
    <details className="note warn" open={notes.length <= 3}>
      <summary>
        {title} ({notes.length})
      </summary>
      {notes.map(({ code, message }, index) => (
        <p key={index}>
          <code>{code}</code> {message}
        </p>
      ))}
    </details>
  );
}
