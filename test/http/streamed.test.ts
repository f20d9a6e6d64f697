import { EventEmitter, once } from "node:events";
import { setImmediate } from "node:timers/promises";
import t from "tap";
import { streamJson } from "../../routes/route.js";
import { Defect } from "../../src/core/defect.js";
import { callsTo, startService } from "../support/service.js";
import { chat } from "../support/turns.js";

for (const [error, defect, level] of [
  [new Defect("store-unavailable", "The store has gone."), "store-unavailable", 40],
  [new TypeError("A bug."), "internal", 50],
]) {
  t.test(`an answer that breaks off is logged and counted as ${defect}`, async (t) => {
    const service = await startService(t);
    const reader = new EventEmitter();
    async function* parts() {
      yield '{"items":[';
      await once(reader, "began");
      throw error;
    }
    service.app.get("/broken", (_request, reply) => streamJson(reply, parts()));

    const answer = await fetch(`${await service.listen()}/broken`);
    reader.emit("began");
    await t.rejects(answer.text(), "the reader cannot take it for a whole document");
    while (service.logs.length === 0) await setImmediate();
    t.match(service.logs, [{ route: "/broken", status: 200, level, defect }]);
    t.match((await service.get("/metrics")).text, `mullion_defects_total{defect="${defect}"} 1`);
  });
}

t.test("a window too large to be copied is sent whole, with the usual headers", async (t) => {
  const service = await startService(t);
  await service.put("/apps/default", {});
  const history = chat(400, 100).map((message) => ({ ...message, content: `日本語 ${message.content}` }));
  const { post } = callsTo(await service.listen());
  for (const conversation of ["messages", "system"]) {
    const { status, headers, text, body } = await post("/turns", { brief: "Hi", history, conversation });
    t.ok(text.length > 128 * 1024);
    t.equal(status, 201);
    t.match(headers, { "content-length": `${Buffer.byteLength(text)}`, "x-request-id": /./ });
    t.equal(body.receipt.history.kept, 800);
    t.ok((await service.get(`/turns/${body.id}`)).text.startsWith(text.slice(0, -1)));
  }
  t.match(service.logs[1], { route: "/turns", status: 201 });
});
