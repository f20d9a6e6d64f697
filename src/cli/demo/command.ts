import { Command, Option } from "commander";
import { FLAGS } from "../../config/flags.js";
import { note, print } from "../terminal.js";

export function demoCommand(): Command {
  return new Command("demo")
    .description("run the service with a week of generated turns, to look round Studio; nothing is kept")
    .addOption(new Option(FLAGS.port.flag, FLAGS.port.description).env(FLAGS.port.env))
    .action(demo);
}

async function demo(options: { port?: string }): Promise<never> {
  // No other setting is read: the demo must never open a real store, or listen beyond this machine.
  const { port } = (await import("../../config.js")).readConfig(options, {});
  const { startServer } = await import("../../server.js");
  const { generateWeek } = await import("./week.js");
  note("Generating a week of turns…");
  const { url } = await startServer({
    runtime: await generateWeek(Date.now()),
    port,
    logLevel: "warn",
    signals: true,
  });
  print(`Mullion is listening on ${url} (Studio: ${url}/studio)`);
  print("Its conversations, usage and feedback are generated, and are gone when it stops.");
  return new Promise(() => {});
}
