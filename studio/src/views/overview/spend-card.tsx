import type { UsageTotal } from "../../../../schemas/usage.js";
import { compact, percent } from "../../text/format.js";
import { Card } from "../../ui/card.js";
import { Meter } from "../../ui/figures.js";
import type { Kind } from "../../window/kind.js";

function tokensByKind({ spend, sections }: UsageTotal): [name: string, kind: Kind, tokens: number][] {
  const inSections = Object.values(sections).reduce((sum, tokens) => sum + tokens, 0);
  const rows: [string, Kind, number][] = [
    ["Tools", "tools", spend.tools],
    ["Instructions", "instructions", sections.prompt],
    ["Skills", "skills", sections.skills],
    ["State", "state", sections.state],
    ["Memory", "memory", sections.memory],
    ["Recall", "recall", sections.recall],
    ["Documents", "documents", sections.documents],
    ["Summary", "conversation", sections.summary],
    ["Past messages", "conversation", spend.history],
    ["Brief and loop", "turn", spend.turn],
    ["Transcript, framing", "system", spend.system + spend.context - inSections],
  ];
  return rows.filter(([, , tokens]) => tokens > 0).sort((a, b) => b[2] - a[2]);
}

export function SpendCard({ total }: { total: UsageTotal }) {
  const kinds = tokensByKind(total);
  const whole = kinds.reduce((sum, [, , tokens]) => sum + tokens, 0);
  return (
    <Card title="Where tokens go" aside="As counted, over all windows">
      <ul className="padded spend-by-kind">
        {kinds.map(([name, kind, tokens]) => (
          <li key={name} data-kind={kind}>
            <span>{name}</span>
            <Meter part={tokens} whole={kinds[0]![2]} />
            <span className="muted">{compact(tokens)}</span>
            <strong>{percent(tokens, whole)}</strong>
          </li>
        ))}
      </ul>
    </Card>
  );
}
