// Inputs that release cb9ec00 answers wrongly. Each has a scenario of its own, to keep it apart in the report.
import { hash } from "node:crypto";
import type { Call, Scenario } from "../caller.js";
import { callsAndResults, FORMATS, limit, NOW } from "./turns.js";

const results = (count: number, rows: number): string[] =>
  Array.from({ length: count }, (_, page) =>
    JSON.stringify({ rows: Array.from({ length: rows }, (_, n) => ({ id: page * rows + n, secret: "x" })) }),
  );

const clerk = { app: "code", agent: "clerk", brief: "Look it up.", now: NOW };
const greeting = { messages: ["user", "assistant", "user"].map((role) => ({ role, content: "Hello." })) };

/** The app `code` shows in its system text how often its view has run since the last turn that asked. */
const askForRuns = (call: Call, about: string) =>
  call(about, "POST /turns", { ...clerk, scope: { asks: true }, dryRun: true });

export const KNOWN_FAULTS: Readonly<Record<string, Scenario>> = {
  async "many-views"(call) {
    await call("app", "PUT /apps/views", {
      tools: { lookup: { view: "{% for row in value.rows %}{{ row.id | modulo: 2 }}{% endfor %}" } },
      agents: { clerk: { tools: ["lookup"], ...FORMATS[0], budget: limit(100_000) } },
    });
    const { id } = await call("open", "POST /turns", { ...clerk, app: "views" });
    await call("step", `POST /turns/${id}/steps`, { messages: callsAndResults("lookup", results(250, 300)) });
  },

  async "view-runs"(call) {
    // Text that is slow to count, and that no other scenario has had counted.
    const logs = Array.from({ length: 20 }, (_, page) =>
      JSON.stringify({ rows: Array.from({ length: 50 }, (_, n) => hash("sha512", `${page} ${n}`)) }),
    );
    const { id } = await call("open", "POST /turns", clerk);
    await call("step", `POST /turns/${id}/steps`, { messages: callsAndResults("lookup", logs) });
    await askForRuns(call, "runs for 20 results");
  },

  async "unrelated-deletion"(call) {
    const messages = [...greeting.messages, ...callsAndResults("lookup", results(5, 2))];
    await call("app", "PUT /apps/unrelated", {});
    await call("import", "POST /apps/unrelated/sessions/other/messages", greeting);
    await call("import", "POST /apps/code/sessions/warm/messages", { messages });
    await call("before", "POST /turns", { ...clerk, session: "warm" });
    await askForRuns(call, "runs before the deletion");
    await call("delete", "DELETE /apps/unrelated/sessions/other");
    await call("after", "POST /turns", { ...clerk, session: "warm" });
    await askForRuns(call, "runs after the deletion");
  },

  async "query-keys"(call) {
    await call("app", "PUT /apps/queries", {});
    await call("import", "POST /apps/queries/sessions/s/messages", greeting);
    await call("delete a part", "DELETE /apps/queries/sessions/s?afterSeq=2");
    await call("dry run", "POST /turns?dryRun=true", { app: "queries", brief: "Hi", now: NOW });
  },

  async "negative-limit"(call) {
    await call("app", "PUT /apps/small", {});
    await call("open", "POST /turns", { app: "small", brief: "Hi", budget: { contextTokens: 4000 } });
  },
};
