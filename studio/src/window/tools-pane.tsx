import { useState } from "react";
import type { Turn } from "../../../schemas/turn.js";
import { count } from "../text/format.js";
import { pretty } from "../text/json.js";
import { LongText } from "../ui/long-text.js";
import { Pane } from "./pane.js";

export function ToolsPane({ window: { tools, receipt } }: { window: Turn }) {
  const [open, setOpen] = useState(false);
  if (tools.length === 0) return null;
  return (
    <Pane id="tools" kind="tools" tokens={receipt.spend.tools}>
      <div className="row">
        <pre>{tools.map((tool) => tool.name).join(", ")}</pre>
        <button type="button" className="link" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? "Hide" : "Show"} {count(tools.length, "schema")}
        </button>
      </div>
      {receipt.catalogue && (
        <p className="hint">
          Loaded {receipt.catalogue.loaded.length} of {count(receipt.catalogue.total, "offered tool")}
          {receipt.catalogue.loaded.length > 0 && `, best first: ${receipt.catalogue.loaded.join(", ")}`}.
        </p>
      )}
      {open &&
        tools.map(({ name, description, inputSchema }) => (
          <LongText key={name} text={`${name}: ${description}\n${pretty(inputSchema)}`} />
        ))}
    </Pane>
  );
}
