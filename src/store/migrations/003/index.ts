import type { DialectName } from "../../sql/database.js";
import type { Builder } from "../../sql/statement.js";
import type { Step } from "../step.js";
import { chats } from "./chats.js";
import { deflated } from "./deflated.js";
import { gateway } from "./gateway.js";
import { jobs } from "./jobs.js";
import { pieces } from "./pieces.js";
import { schemaOf } from "./schema.js";
import { search } from "./search.js";
import { usage } from "./usage.js";

export function third(db: Builder, dialect: DialectName): Step[] {
  return [chats, jobs, search, usage, gateway, pieces, deflated].flatMap((part) =>
    part(schemaOf(db, dialect)),
  );
}
