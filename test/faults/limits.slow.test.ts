import t from "tap";
import { encoded, outcomeOf, turn, warmUp } from "../stress/heavy/app.ts";
import { limitNamedBy, PAST_LIMITS } from "../stress/heavy/past-limits.ts";
import { HEAVY, sizedBy } from "../stress/heavy/requests.ts";
import { newStore } from "../stress/rig/command.ts";
import { Random } from "../stress/rig/random.ts";
import { launch } from "../stress/rig/server.ts";

const nodeArgs = ["--max-old-space-size=256"];
const server = await launch({ db: await newStore("sqlite"), nodeArgs });
t.teardown(() => server.kill());
await warmUp(server);

t.test("with a small heap, each limit is named by its defect", async (t) => {
  for (const [limit, name, make] of PAST_LIMITS)
    t.equal(limitNamedBy(await server.send(...make())), limit, name);
  t.equal((await server.send(...turn())).status, 201);
});

t.test("each heavy request, made small, has its outcome", async (t) => {
  const given = { server, random: new Random(1), size: sizedBy(0.02) };
  for (const { name, prepare, outcome = "served" } of HEAVY)
    t.equal(outcomeOf(await server.send(...encoded(await prepare(given)))), outcome, name);
});
