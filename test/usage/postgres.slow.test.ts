import t from "tap";
import { needsPostgres, startPostgres } from "../support/postgres.js";
import { reports } from "./reports.js";

t.test("usage on PostgreSQL", needsPostgres(), async (t) => {
  const server = await startPostgres();
  t.teardown(server.close);
  await reports(t, () => server.createDatabase());
});
