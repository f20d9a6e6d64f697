import { gatewayStore } from "../gateway/index.js";
import { searchStore } from "../search/index.js";
import { usageStore } from "../usage/index.js";
import type { Store } from "../store.js";
import { calibrationStore } from "./calibrations.js";
import { readClaim } from "./claims.js";
import type { Database } from "./database.js";
import { definitionStore } from "./definitions.js";
import { expire } from "./expiry.js";
import { jobStore } from "./jobs.js";
import { keyStore } from "./keys.js";
import { sessionStore } from "./sessions.js";
import { statement } from "./statement.js";
import { subjectStore } from "./subjects.js";
import { turnStore } from "./turns.js";

const selectFormat = statement<object>()((db) => db.selectFrom("mullion_format").select("version"));

export function sqlStore(database: Database): Store {
  return {
    madeAt: database.madeAt,
    definitions: definitionStore(database),
    turns: turnStore(database),
    sessions: sessionStore(database),
    subjects: subjectStore(database),
    calibrations: calibrationStore(database),
    keys: keyStore(database),
    jobs: jobStore(database),
    gateway: gatewayStore(database),
    search: searchStore(database),
    usage: usageStore(database),
    readClaim: (app, key, now) => readClaim(database, app, key, now),
    expire: (cutoff) => expire(database, cutoff),
    async ping() {
      database.assertInPlace?.();
      await database.run([selectFormat({})]);
    },
    close: () => database.close(),
  };
}
