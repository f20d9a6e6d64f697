import type { Issue } from "./defect.js";
import type { JsonObject } from "../base/json.js";
import type { ToolSpec } from "./message.js";
import type { Settings } from "./settings.js";

/**
 * A compiled definition: the one shape that JSON, a folder and TypeScript all become. Its functions are
 * synchronous and never change their arguments. One that cannot render throws `render-failed`.
 */
export interface Definition {
  readonly ambient?: Ambient;
  readonly state: ReadonlyMap<string, StateBlock>;
  readonly tools: ReadonlyMap<string, Tool>;
  readonly skills: ReadonlyMap<string, Skill>;
  readonly agents: ReadonlyMap<string, Agent>;
  readonly workspace: Workspace;
  readonly defaults: Settings;
}

/** The value with its schema's defaults applied, or its faults, with paths relative to the value. */
export type Checked = { readonly value: unknown } | { readonly issues: readonly Issue[] };
export type Check = (value: unknown) => Checked;

/** An admitted scope, in which each private field is already `true` or `false`. */
export type Scope = JsonObject;

export interface SectionBudget {
  readonly budgetTokens: number;
  readonly overflow: "cut" | "refuse";
}

export interface AmbientSection extends SectionBudget {
  /** Without the `sys.` prefix. */
  readonly id: string;
  readonly text: string;
}

export interface Ambient {
  /** Absent where the ambient declares no scope schema. */
  readonly check?: Check;
  /** Each private field, as the keys that lead to it. */
  readonly private: readonly (readonly string[])[];
  /** Whether none of the app's code has a part in its sections, so that the same scope always gives the same. */
  readonly isPure: boolean;
  /** Each is rendered as it is reached, so that other work can run between them. */
  readonly sections: (scope: Scope) => Iterable<AmbientSection>;
}

export interface StateBlock extends SectionBudget {
  readonly check: Check;
  readonly render: (value: unknown, scope: Scope) => string;
}

export interface Tool {
  readonly spec: ToolSpec;
  readonly when?: (scope: Scope) => boolean;
  /** Shows a result. It is given the result's text, and answers nothing where that is not JSON. */
  readonly view?: (result: string) => string | undefined;
  readonly budgetTokens?: number;
  /** With `false`, its calls are the last to be folded. */
  readonly fold?: boolean;
  /** What it is found by in a catalogue, besides its spec. No model sees these. */
  readonly title?: string;
  readonly examples?: readonly string[];
}

export interface Skill {
  readonly description: string;
  readonly instructions: string;
}

/** A prompt, split at its placeholders. Declared variables are already part of the text. */
export type PromptPart =
  | { readonly text: string }
  /** The nth word of `args`, from 1, or `all` of it. */
  | { readonly argument: number | "all" };

export interface Agent {
  readonly prompt: readonly PromptPart[];
  readonly skills: readonly string[];
  readonly useSkills: readonly string[];
  /** Names: patterns have been matched. */
  readonly offerSkills: readonly string[];
  readonly tools: readonly string[];
  /** Likewise, less those in `tools`. */
  readonly offerTools: readonly string[];
  readonly state: readonly string[];
  readonly settings: Settings;
}

export interface Workspace {
  readonly identity?: string;
  readonly path?: string;
  readonly memoryFiles: readonly string[];
  readonly files: readonly { readonly name: string; readonly text: string }[];
  readonly memory?: string;
}
