import { Command } from "commander";
import { runWhole } from "../base/pace.js";
import { dirArgument, flag } from "./options.js";
import { counted, print, printJson } from "./terminal.js";

interface CheckOptions {
  readonly json?: boolean;
  readonly strict?: boolean;
}

export function checkCommand(): Command {
  return new Command("check")
    .description("report a folder's faults and warnings, each with its file and line")
    .addArgument(dirArgument())
    .addOption(flag("--json", "print the compiled definition"))
    .addOption(flag("--strict", "fail on warnings too"))
    .action(check);
}

async function check(dir: string, { json, strict }: CheckOptions): Promise<void> {
  const { examineFolder, reportFindings } = await import("./folder.js");
  const { withScratchRuntime } = await import("./scratch-runtime.js");
  const { agentWarnings } = await import("../runtime/apps/agent-warnings.js");
  const examined = await withScratchRuntime(({ versions }) =>
    examineFolder(dir, async (definition) => {
      const compiled = await versions.compile("default", definition);
      return { ...compiled, warnings: [...compiled.warnings, ...runWhole(agentWarnings(compiled))] };
    }),
  );
  const { findings } = examined;
  if (json && !examined.accepted) printJson({ defect: "definition-invalid", findings });
  const { data, definition, version } = reportFindings(dir, examined);

  const warnings = counted(findings.length, "warning");
  if (strict && findings.length > 0) throw new Error(`${dir} has ${warnings}, and --strict allows none.`);
  if (json) return printJson(data);
  const parts = [
    counted(definition.agents.size, "agent"),
    counted(definition.skills.size, "skill"),
    counted(definition.tools.size, "tool"),
    counted(definition.state.size, "state block"),
    warnings,
  ];
  print(`Version ${version}: ${parts.join(", ")}.`);
}
