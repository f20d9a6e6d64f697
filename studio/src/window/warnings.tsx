import type { Warning } from "../../../schemas/common.js";
import { count } from "../text/format.js";

export function Warnings({ warnings }: { warnings: readonly Warning[] }) {
  if (warnings.length === 0) return null;
  return (
    <details className="note warn" open={warnings.length <= 3}>
      <summary>{count(warnings.length, "warning")}</summary>
      {warnings.map(({ code, message, path }, index) => (
        <p key={index}>
          {message} <code>{path ? `${code} at ${path}` : code}</code>
        </p>
      ))}
    </details>
  );
}
