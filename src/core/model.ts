import type { OwnRules } from "./body-rules.js";
import type { Attachment, Count } from "./message.js";
import type { ProviderFormat } from "./settings.js";
import type { ModelPrices } from "./usage.js";

export type Tokenizer = "o200k_base" | "cl100k_base";

/** What a provider bills for the things that it puts around the caller's text. All figures are tokens. */
export interface Framing {
  /** Once a request: the opening of the prompt and of the reply. */
  readonly request: number;
  readonly system: number;
  /** Each message that says something, apart from its calls and results. */
  readonly message: number;
  /** The hidden user message before a conversation that the assistant opens. */
  readonly leadIn: number;

  /** How tool schemas are shown to the model. */
  readonly toolForm: "typescript" | "json" | "inlined-json" | "compact-json" | "words";
  /** The hidden instructions that come with any tool. */
  readonly toolPreamble: number;
  /** What those grow by where the model must call a tool. */
  readonly forcedCall: number;
  readonly tool: number;

  readonly call: number;
  readonly result: number;
  /** Whether a result repeats its tool's name. */
  readonly namesResults: boolean;
  /** Each top-level member of arguments or of a JSON result. Absent where they are billed as JSON text. */
  readonly member?: number;
  /** Once for calls that are made together, and for each of them. */
  readonly parallel: { readonly group: number; readonly call: number };

  /** Hidden instructions that an option of the request switches on. */
  readonly switches: Readonly<Partial<Record<Switch, number>>>;
  /** The instructions around a schema for the answer. Absent where such a schema is not billed. */
  readonly answerSchema?: number;
}

export type Switch = "thinking" | "adaptiveThinking" | "taskBudget";

/** How a text is weighed for a vocabulary that we do not hold: by its real tokens, its characters and their pairs. */
export interface Vocabulary {
  readonly token: number;
  readonly kinds: ArrayLike<number>;
  readonly pairs: ArrayLike<number>;
}

/** What is known of one model. */
export interface Model {
  /** As the caller wrote it. Absent where the turn names none. */
  readonly name?: string;
  /** What the tables' patterns are sought in: its name, or the one it is `like`, as lower-case words and hyphens. */
  readonly words: string;
  /** The definition's row for it. */
  readonly row?: OwnRules;
  /** False where no row of the model table matches, and the figures are a cautious guess. */
  readonly known: boolean;
  /** The format that it is counted in when a turn asks for none. */
  readonly format: ProviderFormat;
  readonly contextTokens: number;
  /** The most input that it takes, where that is less than its window. */
  readonly inputTokens?: number;
  /** What sections are counted with, and what an estimate starts from. */
  readonly tokenizer: Tokenizer;
  /** The model's own tokens for each one of `tokenizer`, on English prose. */
  readonly textRatio: number;
  /** Absent where `tokenizer` is the model's own. */
  readonly vocabulary?: Vocabulary;
  readonly framing: Framing;
  /** `maxInputTokens` is `inputTokens` times `ratio`, rounded up, plus `tokens`, and `forTools` with any tool. */
  readonly margin: { readonly ratio: number; readonly tokens: number; readonly forTools?: number };
  /** The definition's own, in place of the table's. */
  readonly prices?: ModelPrices;
  /** The estimate for an image or a file. It ignores the caller's own figure, which no body carries. */
  readonly mediaTokens: (attachment: Attachment, count: Count) => number;
}
