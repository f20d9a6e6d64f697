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
  readonly messages: Message | Message[];
}

/**
 * Reads a list an entry at a time. A history that is sent again comes as the same objects, which are not read
 * again while they live, so an entry must not be changed once it has been read.
 */
export function entryReader(read: ReadEntry) {
  const readings = new WeakMap<object, Reading>();
  return (entries: readonly unknown[], path: string, keepsUnknown = false): Message[] => {
    let ids = 0;
    const idOf: CallIds = (given) => given ?? `call_${++ids}`;
    return new Field(entries, path, keepsUnknown).list().flatMap((entry, index) => {
      const [known, idsBefore] = [readings.get(entry.object()), ids];
      if (known?.index === index && known.idsBefore === ids && known.keepsUnknown === keepsUnknown) {
        ids = known.idsAfter;
        return known.messages;
      }
      const messages = read(entry, index, idOf);
      readings.set(entry.object(), { index, keepsUnknown, idsBefore, idsAfter: ids, messages });
      return messages;
    });
  };
}
