#!/usr/bin/env node
import { CommanderError } from "commander";
import { EXIT_FAILED, EXIT_USAGE, reportFailure } from "./failure.js";
import { dropUnsetVariables } from "./options.js";
import { buildProgram } from "./program.js";

// A reader such as `head` may leave before the end.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  const program = buildProgram();
  dropUnsetVariables(program, process.env);
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
  } else {
    reportFailure(error);
    process.exitCode = EXIT_FAILED;
  }
}

// A config module may have left a timer or a connection open.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));
