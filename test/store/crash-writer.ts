import { writeSync } from "node:fs";
import { openStore } from "../../src/store/index.ts";
import { finish, leaf, message, open } from "./fixtures.ts";

// Records and finishes turns until it is killed, and prints each as it is acknowledged.
const [db, round] = process.argv.slice(2);
const store = await openStore(db);

for (const writer of [0, 1, 2, 3]) {
  void (async () => {
    for (let n = 0; ; n++) {
      const id = `${round}.${writer}.${n}`;
      await open(store, { id, session: "s" }, { pieces: [leaf(id)] });
      writeSync(1, `opened ${id}\n`);
      await finish(store, id, { messages: [message(`${id} asks`), message(`${id} answers`)] });
      writeSync(1, `finished ${id}\n`);
    }
  })();
}
