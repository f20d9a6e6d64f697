import { setImmediate } from "node:timers/promises";

// A small turn is read, looks up its session, and posts its write in as many turns of the event loop.
const TURNS_OF_THE_LOOP = 3;

/** A break in long work. With a shorter one, a small turn would wait out a slice of that work at each stage. */
export async function letOthersRun(): Promise<void> {
  for (let turn = 0; turn < TURNS_OF_THE_LOOP; turn++) await setImmediate();
}
