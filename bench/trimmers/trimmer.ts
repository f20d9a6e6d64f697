import type { ChatMessage } from "../workload/chat.js";
import type { Count } from "./count.js";

export interface Task {
  readonly instructions: string;
  readonly history: readonly ChatMessage[];
  readonly limitTokens: number;
  /** Absent where the library is left to count in its own way. */
  readonly count?: Count;
}

/**
 * Turns the history into the library's own types, which is not timed, and answers the timed part: a function
 * that fits the instructions, the history and a brief, and answers the messages to send.
 */
export type Trimmer = (task: Task) => (brief: string) => Promise<readonly unknown[]>;
