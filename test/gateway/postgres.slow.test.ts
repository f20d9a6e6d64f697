import t from "tap";
import { needsPostgres, runSql, startPostgres } from "../support/postgres.js";
import { inTurn, round, startGateway, user, WEATHER } from "./set-up.js";

t.test("two replicas on PostgreSQL share a loop, and erase its replies", needsPostgres(), async (t) => {
  const server = await startPostgres();
  t.teardown(() => server.close());
  const db = await server.createDatabase();
  const a = await startGateway(t, inTurn({ calls: [WEATHER] }), { db });
  const b = await startGateway(t, inTurn({ text: "Cold." }), { db });
  const headers = { "Mullion-Subject": "ada", "Mullion-Session": "s" };

  const { turn } = await a.chat([user("Weather?")], headers, { stream: true });
  t.has(await b.chat([user("Weather?"), ...round(WEATHER, "Snow")], headers), { turn, step: "1" });
  t.has(await a.read(turn), { modelCalls: [{ step: 0 }, { step: 1 }], finish: { appended: 4 } });
  await a.service.delete("/apps/trips/subjects/ada");
  t.same(await runSql(db, "select * from mullion.model_calls"), []);
});
