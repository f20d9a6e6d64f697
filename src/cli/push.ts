import { Command } from "commander";
import {
  appFlag,
  connect,
  dirArgument,
  flag,
  keyFlag,
  labelFlag,
  type RemoteOptions,
  urlFlag,
} from "./options.js";
import { oneLine, print, printJson } from "./terminal.js";

interface PushOptions extends RemoteOptions {
  readonly app: string;
  readonly label: string;
  readonly json?: boolean;
}

export function pushCommand(): Command {
  return new Command("push")
    .description("register a folder with a running server")
    .addArgument(dirArgument())
    .addOption(urlFlag())
    .addOption(keyFlag())
    .addOption(appFlag())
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
