import t from "tap";
import { mullion } from "../support/command.js";
import { folderWith } from "../support/folder.js";
import { startService } from "../support/service.js";

const KEY = "an-admin-key-for-this-test";

t.test("push registers the version that check names, under the app and label given", async (t) => {
  const service = await startService(t, { adminKey: KEY });
  const env = { MULLION_URL: await service.listen(), MULLION_KEY: KEY };
  const dir = folderWith(t, { "agents/a.md": "Hi" });
  const pushed = await mullion(["push", dir, "--app", "team/shop", "--label", "next", "--json"], { env });
  const { version } = JSON.parse(pushed.stdout);
  t.match(await mullion(["check", dir]), { stdout: `Version ${version}:` });
  t.same((await service.get("/apps/team%2Fshop?version=next")).body.labels, { next: version });

  t.match(await mullion(["push", dir], { env: { ...env, MULLION_KEY: "" } }), {
    code: 1,
    stderr: /^error: unauthenticated: .*\nSet MULLION_KEY/,
  });
});

t.test("the server's faults are traced to file and line, and nothing is registered", async (t) => {
  const service = await startService(t);
  const cwd = folderWith(t, { "agents/a.md": "---\n\nuseSkills: [missing]\n---\nHi" });
  t.match(await mullion(["push", "--url", await service.listen()], { cwd }), {
    code: 1,
    stderr: /^agents\/a.md:3: error: /,
  });
  t.same((await service.get("/apps")).body.items, []);
});
