import { Defect, type DefectName } from "../../core/defect.js";
import { isObject, type JsonObject, stringifyExact } from "../../base/json.js";
import { standardBase64 } from "../media.js";
import { omit } from "../members.js";

/** A value from outside, with its place in the request. Null counts as absent. Each fault is a defect. */
export class Field {
  constructor(
    readonly value: unknown,
    readonly path: string,
    readonly keepsUnknown = false,
  ) {}

  get given(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** The field where it is given, for `field.optional?.string()`. */
  get optional(): Field | undefined {
    return this.given ? this : undefined;
  }

  /** A member, by a name of ours or the snake_case form that Python's SDKs dump. */
  at(key: string): Field {
    const object = this.object();
    const found = object[key] == null && object[snakeCase(key)] != null ? snakeCase(key) : key;
    return new Field(object[found], `${this.path}/${found}`, this.keepsUnknown);
  }

  object(): JsonObject {
    if (isObject(this.value)) return this.value;
    throw this.invalid("Expected an object.");
  }

  string(): string {
    if (typeof this.value === "string") return this.value;
    throw this.invalid("Expected a string.");
  }

  /** A string, where an empty one says no more than none. */
  label(): string | undefined {
    return this.optional?.string() || undefined;
  }

  name(): string {
    const name = this.label();
    if (name === undefined) throw this.invalid("Expected a name.");
    return name;
  }

  /** The entries of a list. One that is absent has none. */
  list(): Field[] {
    if (!this.given) return [];
    if (!Array.isArray(this.value)) throw this.invalid("Expected a list.");
    return [...this.value].map(
      (entry, index) => new Field(entry, `${this.path}/${index}`, this.keepsUnknown),
    );
  }

  /** A call's arguments as text, whether they came as text or as a value. */
  arguments(): string {
    return typeof this.value === "string" ? this.value : stringifyExact(this.value ?? {});
  }

  /** Bytes as base64. The AWS SDK gives a `Uint8Array`, which JSON turns into an object of numbers. */
  base64(): string {
    const { value } = this;
    if (typeof value === "string") return standardBase64(value) ?? value;
    if (value instanceof Uint8Array) return Buffer.from(value).toString("base64");
    const listed = isObject(value) && value.type === "Buffer" ? value.data : value;
    const bytes: unknown = isObject(listed) ? Object.values(listed) : listed;
    if (Array.isArray(bytes) && bytes.every(isByte)) return Buffer.from(bytes).toString("base64");
    throw this.invalid("Expected bytes, in base64.");
  }

  invalid(message: string): Defect {
    return this.defect("request-invalid", message);
  }

  /** A part that we have no field for, as its provider's own block where those are kept. */
  unknown(what: string, advice?: string): { readonly block: JsonObject } {
    if (this.keepsUnknown) return { block: omit(this.object(), ["cache_control"]) };
    throw this.unsupported(what, advice);
  }

  unsupported(what: string, advice = "Leave it out, or send what it says as text."): Defect {
    return this.defect("format-unsupported", `${what} cannot be kept. ${advice}`);
  }

  private defect(name: DefectName, message: string): Defect {
    return new Defect(name, `${this.path}: ${message}`, { issues: [{ path: this.path, message }] });
  }
}

// Its keys are the field names that the readers spell out, so it stays small.
const SNAKE_CASE = new Map<string, string>();

function snakeCase(key: string): string {
  let snake = SNAKE_CASE.get(key);
  if (snake === undefined) {
    snake = key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
    SNAKE_CASE.set(key, snake);
  }
  return snake;
}

function isByte(value: unknown): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 && value < 256;
}

/** Whether this is a system message in mid-conversation. One that opens the list is the caller's own prompt. */
export function isInstruction(message: Field, index: number): boolean {
  const { value } = message.at("role");
  return index > 0 && (value === "system" || value === "developer");
}

/** The role of a message, which must be one of `roles`. */
export function readRole<Role extends string>(message: Field, roles: readonly Role[]): Role {
  const field = message.at("role");
  const role = roles.find((known) => known === field.value);
  if (role !== undefined) return role;
  if (field.value === "system" || field.value === "developer") {
    throw field.invalid(
      `A ${field.value} message cannot open the conversation. Put instructions in the agent's prompt, ` +
        "or in skillInstructions for one turn, and leave this message out.",
    );
  }
  throw field.invalid(`Expected one of ${roles.join(", ")}. Check that format names the right provider.`);
}

/** Refuses the fields of another format, which would be passed over as extra and so be lost in silence. */
export function refuseKeys(message: Field, keys: readonly string[]): void {
  const stray = keys.find((key) => message.object()[key] != null);
  if (stray === undefined) return;
  throw message
    .at(stray)
    .invalid("This format has no such field. Check that format names the right provider.");
}

/** The only one of a response's alternatives: choosing among several is for the caller. */
export function onlyChoice(choices: Field): Field {
  const [first, ...others] = choices.list();
  if (!first) throw choices.invalid("The response holds no reply.");
  if (others.length > 0) throw choices.invalid("The response holds several replies. Send the one you chose.");
  return first;
}
