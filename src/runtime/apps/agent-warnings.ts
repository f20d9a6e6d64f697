import type { Pausable } from "../../base/pace.js";
import { Defect, pointer } from "../../core/defect.js";
import type { Warning } from "../../core/receipt.js";
import { planWindow, type Version } from "../../window/plan.js";
import { rendererFor } from "../../window/render/renderer.js";
import { toolWarnings } from "../../window/render/tools.js";

/** What turns would find of each agent's tools, under its own settings and with every `when` true. */
export function* agentWarnings(version: Version): Pausable<Warning[]> {
  const warnings: Warning[] = [];
  function* write(
    agent: string,
    names: readonly string[],
    path: string,
    refused: string,
  ): Pausable<Warning[]> {
    const declared = names.flatMap((name) => version.definition.tools.get(name)?.spec ?? []);
    try {
      const plan = planWindow(version, { agent });
      const renderer = rendererFor(plan, { declared, added: [] });
      const { frame } = yield* renderer.writeTools(declared, ({ name }) => pointer("tools", name));
      return toolWarnings(plan, frame).map((warning) => ({ ...warning, path }));
    } catch (error) {
      if (!(error instanceof Defect)) throw error;
      return [{ code: error.defect, message: `${refused} ${error.detail}`, path }];
    }
  }
  for (const [agent, { tools, offerTools }] of version.definition.agents) {
    if (tools.length > 0)
      warnings.push(
        ...(yield* write(agent, tools, pointer("agents", agent, "tools"), "Its turns would be refused.")),
      );
    const refused = `The agent ${JSON.stringify(agent)} can never load it.`;
    for (const name of offerTools)
      warnings.push(...(yield* write(agent, [name], pointer("tools", name), refused)));
  }
  return warnings;
}
