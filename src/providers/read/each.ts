import type { Pausable } from "../../base/pace.js";
import type { Message } from "../../core/message.js";
import type { CallIds } from "./assistant.js";
import { Field } from "./field.js";

type ReadEntry = (entry: Field, index: number, idOf: CallIds) => Message | Message[];

interface Reading {
  readonly index: number;
  readonly keepsUnknown: boolean;
  /** How many call ids had been made up before the entry, and after it. */
  readonly idsBefore: number;
  readonly idsAfter: number;
  readonly messages: readonly Message[];
}

/**
 * Reads a list an entry at a time. A history that is sent again comes as the same objects, which are not read
 * again while they live, so an entry must not be changed once it has been read.
 */
export function entryReader(read: ReadEntry) {
  const readings = new WeakMap<object, Reading>();
  return function* (entries: readonly unknown[], path: string, keepsUnknown = false): Pausable<Message[]> {
    let ids = 0;
    const idOf: CallIds = (given) => given ?? `call_${++ids}`;
    const all: Message[] = [];
    for (let index = 0; index < entries.length; index++) {
      let reading = readings.get(entries[index] as object);
      if (reading?.index !== index || reading.idsBefore !== ids || reading.keepsUnknown !== keepsUnknown) {
        const entry = new Field(entries[index], `${path}/${index}`, keepsUnknown);
        const [object, idsBefore] = [entry.object(), ids];
        const messages = [read(entry, index, idOf)].flat();
        readings.set(object, (reading = { index, keepsUnknown, idsBefore, idsAfter: ids, messages }));
        yield;
      }
      ids = reading.idsAfter;
      for (const message of reading.messages) all.push(message);
    }
    return all;
  };
}
