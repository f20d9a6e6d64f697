import { Defect } from "../core/defect.js";
import { note, oneLine } from "./terminal.js";

/** The work was refused or failed. */
export const EXIT_FAILED = 1;
/** The command line itself is wrong. */
export const EXIT_USAGE = 2;

/** Says what went wrong in a line. `MULLION_DEBUG=1` adds the stack. */
export function reportFailure(error: unknown): void {
  if (error instanceof Defect) {
    note(`error: ${error.defect}: ${oneLine(error.detail)}`);
    const unsaid = error.issues.filter(({ message }) => !error.detail.includes(message));
    for (const { path, message } of unsaid) note(oneLine(`  ${path}: ${message}`));
    if (error.defect === "unauthenticated") note("Set MULLION_KEY, or pass --key.");
  } else {
    // A ConfigError lists its faults, one a line.
    const isList = error instanceof Error && error.name === "ConfigError";
    for (const line of isList ? error.message.split("\n") : [messageOf(error)])
      note(`error: ${oneLine(line)}`);
  }
  if (process.env.MULLION_DEBUG === "1" && error instanceof Error) note(error.stack ?? "");
}

function messageOf(error: unknown): string {
  // A failed connection to a name with several addresses has no message of its own.
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join("; ");
  return error instanceof Error ? error.message : String(error);
}
