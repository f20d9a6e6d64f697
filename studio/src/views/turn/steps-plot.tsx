import type { StepItem } from "../../../../schemas/turn.js";
import { hrefWith, navigate } from "../../shell/location.js";
import { count } from "../../text/format.js";
import { Card } from "../../ui/card.js";
import { TokenPlot } from "../../window/token-plot.js";
import { eventsOf } from "./step-events.js";
import type { TurnHead } from "./use-turn.js";

export function StepsPlot({ turn, steps }: { turn: TurnHead; steps: readonly StepItem[] }) {
  const receipts = [turn.receipt, ...steps.map(({ receipt }) => receipt)];
  const rows = receipts.map((receipt, step) => ({
    ...receipt,
    step,
    ...eventsOf(receipts[step - 1] ?? receipt, receipt),
  }));
  return (
    <Card title="Tokens by step" aside={count(steps.length, "step")}>
      <TokenPlot
        label={`Input tokens over ${steps.length} steps`}
        rows={rows}
        nameOf={({ step }) => (step === 0 ? "Opening" : `Step ${step}`)}
        marks={[
          {
            name: "Folds",
            colour: "var(--series-1)",
            at: ({ folded, brokenBy }) => folded > 0 || brokenBy === "folding",
          },
          { name: "Evictions", colour: "var(--bad)", at: ({ evicted }) => evicted > 0 },
        ]}
        onPick={({ step }) => navigate(hrefWith({ tab: undefined, step: step || undefined }))}
      />
    </Card>
  );
}
