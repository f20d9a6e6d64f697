import { useSyncExternalStore } from "react";
import { tabStorage } from "../shell/storage.js";

interface KeyState {
  readonly key: string | undefined;
  /** The server has answered 401 since the key last changed. */
  readonly refused: boolean;
}

let state: KeyState = { key: tabStorage.read("key"), refused: false };
const listeners = new Set<() => void>();

function update(next: KeyState): void {
  state = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const currentKey = (): string | undefined => state.key;

export function setKey(key: string): void {
  tabStorage.write("key", key);
  update({ key, refused: false });
}

/** What was typed under the key goes with it. */
export function forgetKey(): void {
  tabStorage.clear();
  update({ key: undefined, refused: false });
}

export function noteRefusal(key: string | undefined): void {
  if (key === state.key && !state.refused) update({ key, refused: true });
}

export const useKey = (): KeyState => useSyncExternalStore(subscribe, () => state);
