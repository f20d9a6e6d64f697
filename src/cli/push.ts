import type { Command } from "commander";
import { connect, flag, labelFlag, remoteCommand, type RemoteOptions } from "./options.js";
import { oneLine, print, printJson } from "./terminal.js";

interface PushOptions extends RemoteOptions {
  readonly label: string;
  readonly json?: boolean;
}

export function pushCommand(): Command {
  return remoteCommand("push")
    .description("register a folder with a running server")
    .addOption(labelFlag())
    .addOption(flag("--json", "print the server's answer"))
    .action(push);
}

async function push(dir: string, options: PushOptions): Promise<void> {
  const { acceptFolder, dataOnly } = await import("./folder.js");
  const { app, label } = options;
  const client = await connect(options);
  // The server is the judge: its limits and its release may differ from this machine's.
  const registered = await acceptFolder(dir, (definition) =>
    client.register(app, dataOnly(definition), { label }),
  );
  if (options.json) printJson(registered);
  else
    print(oneLine(`The label "${label}" of the app "${app}" now points at version ${registered.version}.`));
}
