import tsx, { type ITokenizer, type OutputMode, type PromptPiece } from "@vscode/prompt-tsx";
import { countMessage, countText } from "../trimmers/count.js";
import type { Trimmer } from "../trimmers/trimmer.js";
import type { ChatMessage } from "../workload/chat.js";

const { AssistantMessage, PrioritizedList, PromptElement, SystemMessage, ToolMessage, UserMessage } = tsx;

// What its TSX compiles to. Importing the library defines both.
const { vscpp: element, vscppf: Fragment } = globalThis as unknown as {
  vscpp: (type: unknown, props: object | null, ...children: unknown[]) => PromptPiece;
  vscppf: unknown;
};

function toElement({
  role,
  content,
  tool_calls: toolCalls,
  tool_call_id: toolCallId,
}: ChatMessage): PromptPiece {
  if (role === "user") return element(UserMessage, {}, content);
  if (role === "tool") return element(ToolMessage, { toolCallId }, content);
  return element(AssistantMessage, { toolCalls }, content ?? "");
}

/** The instructions and the brief rank highest, and the history is a `PrioritizedList` that loses its oldest first. */
export const trimmer: Trimmer = ({ instructions, history, limitTokens, count = countText }) => {
  const tokenizer: ITokenizer<OutputMode.OpenAI> = {
    mode: tsx.OutputMode.OpenAI,
    tokenLength: (part) => ("text" in part ? count(part.text) : 0),
    countMessageTokens: (message) => countMessage(message as ChatMessage, count),
  };

  class Prompt extends PromptElement<{ brief: string; priority?: number }> {
    render(): PromptPiece {
      return element(
        Fragment,
        null,
        element(SystemMessage, { priority: 100 }, instructions),
        element(PrioritizedList, { priority: 0, descending: false }, history.map(toElement)),
        element(UserMessage, { priority: 90 }, this.props.brief),
      );
    }
  }

  return async (brief) =>
    (await tsx.renderPrompt(Prompt, { brief }, { modelMaxPromptTokens: limitTokens }, tokenizer)).messages;
};
