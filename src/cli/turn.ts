import { Command } from "commander";
import { dirArgument, flag, wholeNumber } from "./options.js";
import type { TurnOptions } from "./turn-run.js";

export function turnCommand(): Command {
  return new Command("turn")
    .description("show the window that a folder gives, with no server")
    .addArgument(dirArgument())
    .addOption(flag("--agent <id>", "the agent; none unless given"))
    .addOption(flag("--scope <json>", "whom the turn serves"))
    .addOption(flag("--brief <text>", 'the user\'s message; "Hello" unless given'))
    .addOption(flag("--args <text>", "fills $ARGUMENTS in the prompt"))
    .addOption(flag("--state <json>", "values of state blocks, by name"))
    .addOption(flag("--history <json>", "a list of past messages"))
    .addOption(flag("--use-skills <names>", "named skills to add, with commas between"))
    .addOption(flag("--format <format>", "a provider's format, or messages"))
    .addOption(flag("--model <name>", "sets the window's size and how tokens are counted"))
    .addOption(flag("--layout <layout>", "system or cache"))
    .addOption(flag("--context-tokens <n>", "the size of the window").argParser(wholeNumber))
    .addOption(flag("--output-tokens <n>", "kept free for the answer").argParser(wholeNumber))
    .addOption(flag("--now <time>", "RFC 3339"))
    .addOption(flag("--time-zone <zone>", "an IANA name"))
    .addOption(flag("--request <json>", "a whole body for POST /turns, which the flags above override"))
    .addOption(flag("--text", "print each section's text too"))
    .addOption(flag("--json", "print what POST /turns would answer"))
    .addHelpText("after", "\nA <json> value can be @file, to read it from a file.")
    .action(async (dir: string, options: TurnOptions) =>
      (await import("./turn-run.js")).runTurn(dir, options),
    );
}
