import { Command, Option } from "commander";
import { SERVE_FLAGS } from "../config/flags.js";
import type { Runtime } from "../runtime/runtime.js";
import type { Server } from "../server.js";
import { reportFailure } from "./failure.js";
import { appFlag, flag, labelFlag } from "./options.js";
import { newStoreNote, note, oneLine, print } from "./terminal.js";

interface ServeOptions {
  readonly app: string;
  readonly label: string;
  readonly watch?: boolean;
}

export function serveCommand(): Command {
  const command = new Command("serve")
    .description("run the service, with a folder's app where one is given")
    .argument("[dir]", "the app's folder")
    .addOption(appFlag())
    .addOption(labelFlag())
    .addOption(flag("--watch", "load the folder again when it changes; a broken edit changes nothing"))
    .action(serve);
  for (const { flag: flags, description, env, repeatable } of SERVE_FLAGS) {
    const option = new Option(flags, description).env(env);
    if (repeatable) option.argParser((value, before?: string) => (before ? `${before} ${value}` : value));
    command.addOption(option);
  }
  return command;
}

async function serve(dir: string | undefined, options: ServeOptions, command: Command): Promise<void> {
  if (options.watch && dir === undefined)
    command.error("error: --watch needs a folder: mullion serve DIR --watch");
  const config = (await import("../config.js")).readConfig(options);
  const { startServer } = await import("../server.js");
  if (dir === undefined) return runUntilSignalled(await startServer({ ...config, signals: true }));

  const load = await folderLoader(dir, options);
  const server = await startServer({ ...config, signals: true, prepare: load });
  if (options.watch) {
    const { watchFolder } = await import("./watch.js");
    await watchFolder(dir, () =>
      load(server.runtime).catch((error: unknown) => {
        reportFailure(error);
        note("Still serving the last good version.");
      }),
    );
  }
  return runUntilSignalled(server);
}

/** Never settles: the server ends the process once it has drained. */
function runUntilSignalled({ url, runtime: { store } }: Server): Promise<never> {
  print(`Mullion is listening on ${url} (Studio: ${url}/studio)`);
  if (store.madeAt) print(newStoreNote(store.madeAt));
  return new Promise(() => {});
}

/** A function that registers the folder as it now is. */
async function folderLoader(dir: string, { app, label }: ServeOptions) {
  const { acceptFolder } = await import("./folder.js");
  return async ({ versions, limits }: Runtime): Promise<void> => {
    const { version } = await acceptFolder(
      dir,
      (definition) => versions.register(app, definition, label),
      limits,
    );
    versions.served.add(app);
    print(oneLine(`Loaded ${dir} as the app "${app}", version ${version}.`));
  };
}
