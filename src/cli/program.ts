import { createRequire } from "node:module";
import { Command } from "commander";
import { checkCommand } from "./check.js";
import { copyCommand } from "./copy.js";
import { demoCommand } from "./demo/command.js";
import { initCommand } from "./init.js";
import { keysCommand } from "./keys.js";
import { pushCommand } from "./push.js";
import { replayCommand } from "./replay.js";
import { serveCommand } from "./serve.js";
import { printable } from "./terminal.js";
import { turnCommand } from "./turn.js";
import { adviceCommand, usageCommand } from "./usage.js";

/** Each command's file imports what it needs only when it runs, so that the command starts quickly. */
export function buildProgram(): Command {
  const { version } = createRequire(import.meta.url)("mullion/package.json") as { version: string };
  const program = new Command("mullion").description("Decides what a language model sees.").version(version);
  const commands = [
    serveCommand,
    demoCommand,
    initCommand,
    checkCommand,
    turnCommand,
    pushCommand,
    replayCommand,
    usageCommand,
    adviceCommand,
    keysCommand,
    copyCommand,
  ];
  for (const command of commands) program.addCommand(command());
  configure(program);
  return program;
}

function configure(command: Command): void {
  command
    .exitOverride()
    .showHelpAfterError("Add --help to see the usage.")
    .configureOutput({ outputError: (text, write) => write(printable(text)) });
  command.commands.forEach(configure);
}
