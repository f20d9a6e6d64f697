import { StringDecoder } from "node:string_decoder";
import { createParser, type EventSourceParser } from "eventsource-parser";
import { isObject, type JsonObject, parseExact, stringifyExact } from "../../base/json.js";
import { figure } from "../../core/defect.js";
import type { Message } from "../../core/message.js";
import type { Usage } from "../../core/usage.js";
import { readUsage } from "../../providers/counting/usage.js";
import { type GatewayFormat, WIRES } from "../../providers/gateway/index.js";
import type { StreamReader } from "../../providers/gateway/wire.js";
import { providerFor } from "../../providers/index.js";
import { Field } from "../../providers/read/field.js";
import { readJson } from "../../request/read-json.js";

/** What an upstream's answer came to. */
export interface Heard {
  readonly ending: "complete" | "failed" | "broken" | "unreadable";
  readonly detail?: string;
  readonly finishReason?: string;
  readonly goesOn?: boolean;
  /** The reply in its provider's shape, and in ours. */
  readonly reply?: JsonObject[];
  readonly messages?: readonly Message[];
  readonly usage?: Usage;
}

const QUOTED_CHARACTERS = 400;
const FIRST_MEASURE = 64 * 1024;

/** Follows an answer as it passes. It keeps the reply and not the bytes, and nothing once that is too large. */
export class Listener {
  readonly #decoder = new StringDecoder();
  #stream?: StreamReader;
  #parser?: EventSourceParser;
  /** An answer that is one JSON text. */
  #json = "";
  #start = "";
  #fault?: string;
  /** What was kept when last measured, and the size of the events since. */
  #kept = 0;
  #unmeasured = 0;
  /** Whether the stream has said that it is over. */
  isOver = false;

  constructor(
    private readonly format: GatewayFormat,
    private readonly mostKept: number,
  ) {}

  /** The first characters of the answer. */
  get start(): string {
    return this.#start.toWellFormed();
  }

  add(chunk: Buffer): void {
    if (this.isOver || this.#fault !== undefined) return;
    const text = this.#decoder.write(chunk);
    if (this.#start.length < QUOTED_CHARACTERS)
      this.#start = (this.#start + text).trimStart().slice(0, QUOTED_CHARACTERS);
    try {
      // A host may answer with JSON where a stream was asked for, and label either wrongly.
      if (/^[{[]/.test(this.#start)) this.#json += text;
      else this.#events().feed(text);
      this.#checkSize(this.#json.length);
    } catch {
      this.#giveUp();
    }
  }

  /** What has come so far. */
  async heard(): Promise<Heard> {
    try {
      const response = this.#fault === undefined ? await this.#response() : undefined;
      if (response) return readResponse(this.format, response, this.isOver);
    } catch {
      this.#giveUp();
    }
    return { ending: "unreadable", detail: this.#fault ?? this.#nonsense() };
  }

  async #response(): Promise<JsonObject | undefined> {
    if (this.#json === "") {
      // Some hosts end their last event with no blank line.
      if (!this.isOver && this.#parser) this.#feedLast(this.#parser);
      return this.#stream?.response();
    }
    const whole = await readJson(this.#json);
    this.isOver = !Array.isArray(whole);
    if (!Array.isArray(whole)) return new Field(whole, "").object();
    // Without `alt=sse`, Gemini streams a list.
    for (const event of whole) this.#addEvent(event);
    return this.#stream?.response();
  }

  #feedLast(parser: EventSourceParser): void {
    try {
      parser.feed("\n\n");
    } catch {
      // It was cut short, and the events before it stand.
    }
  }

  #events(): EventSourceParser {
    return (this.#parser ??= createParser({
      maxBufferSize: this.mostKept,
      onError: ({ type }) => type === "max-buffer-size-exceeded" && this.#checkSize(Infinity),
      onEvent: ({ data }) => {
        if (this.isOver || data.trim() === "") return;
        if (data.trim() === "[DONE]") this.isOver = true;
        else this.#addEvent(parseExact(data));
        this.#measure(data.length);
      },
    }));
  }

  #addEvent(event: unknown): void {
    this.#stream ??= WIRES[this.format].readStream();
    if (this.#stream.add(new Field(event, ""))) this.isOver = true;
  }

  /** Events are mostly framing, so their size says little. Measuring at each doubling keeps the cost linear. */
  #measure(added: number): void {
    this.#unmeasured += added;
    if (this.#unmeasured < Math.max(FIRST_MEASURE, this.#kept)) return;
    [this.#kept, this.#unmeasured] = [stringifyExact(this.#stream?.response() ?? {}).length, 0];
    this.#checkSize(this.#kept);
  }

  #checkSize(size: number): void {
    if (size <= this.mostKept) return;
    this.#fault = `The reply passes the limit bodyBytes, ${figure(this.mostKept)}, so it is not recorded.`;
    throw new RangeError(this.#fault);
  }

  #giveUp(): void {
    this.#fault ??= this.#nonsense();
    [this.#json, this.#stream, this.#parser] = ["", undefined, undefined];
  }

  #nonsense(): string {
    return `The answer is not in the format ${this.format}. It starts: ${this.start}`;
  }
}

function readResponse(format: GatewayFormat, response: JsonObject, isOver: boolean): Heard {
  const usage = readUsage(format, response);
  const { error } = response;
  if (error) {
    const said = isObject(error) && typeof error.message === "string" ? error.message : stringifyExact(error);
    return { ending: "failed", detail: said.slice(0, QUOTED_CHARACTERS).toWellFormed(), usage };
  }
  const said = WIRES[format].readResponse(new Field(response, ""));
  const messages = providerFor(format).readMessages(said.reply, "", true);
  const stopped = said.finishReason !== undefined;
  return { ...said, messages, usage, ending: isOver || stopped ? "complete" : "broken" };
}
