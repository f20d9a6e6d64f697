import t from "tap";
import { sectionOf, startApp } from "../support/turns.js";

const definition = {
  ambient: {
    scope: {
      type: "object",
      required: ["displayName", "plan"],
      properties: {
        displayName: { type: "string" },
        plan: { enum: ["solo", "teams"] },
        tone: { type: "string", default: "calm" },
        workspaceId: { type: ["string", "null"] },
      },
    },
    private: ["workspaceId"],
    sections: [
      { id: "identity", text: "{{ scope.displayName }}, {{ scope.tone }}" },
      { id: "tenancy", text: "{% if scope.workspaceId %}In a workspace.{% endif %}" },
    ],
  },
  agents: { a: { prompt: "P" } },
};
const scope = { displayName: "Ada", plan: "teams", workspaceId: "ws-secret" };

t.test("refuses a bad or missing scope, names each field and stores nothing", async (t) => {
  const app = await startApp(t, definition);
  const paths = ({ issues }) => issues.map(({ path }) => path).sort();
  const bad = await app.refuse({ scope: { displayName: 7, plan: "gold" }, session: "s" });
  t.match(bad, { status: 422, defect: "ambient-invalid" });
  t.strictSame(paths(bad), ["/scope/displayName", "/scope/plan"]);
  const missing = await app.refuse({});
  t.equal(missing.defect, "ambient-invalid");
  t.strictSame(paths(missing), ["/scope", "/scope/displayName", "/scope/plan"]);
  t.strictSame((await app.ok("GET", "/turns")).items, []);
  t.equal((await app.get("/apps/default/sessions/s/messages")).status, 404);
});

t.test("applies defaults, and shows a private field only as present or not", async (t) => {
  const app = await startApp(t, definition);
  const turn = await app.dry({ scope });
  t.equal(sectionOf(turn, "sys.identity").text, "Ada, calm");
  t.equal(sectionOf(turn, "sys.tenancy").text, "In a workspace.");
  t.notMatch(JSON.stringify(turn), "ws-secret");
  t.equal(sectionOf(await app.dry({ scope: { ...scope, workspaceId: null } }), "sys.tenancy"), undefined);
});

t.test("gives a child its parent's version, scope and subject, through any depth", async (t) => {
  const app = await startApp(t, definition);
  const root = await app.open({ scope, subject: "ada" });
  await app.ok("PUT", "/apps/default", {});
  const child = await app.open({ parent: root.id, agent: "a" });
  await app.ok("DELETE", `/turns/${root.id}`);
  const grandchild = await app.read(await app.open({ parent: child.id }));
  t.match(grandchild, { version: root.version, subject: "ada", parent: child.id });
  t.equal(sectionOf(grandchild, "sys.identity").text, "Ada, calm");

  const own = await app.refuse({ parent: child.id, scope, subject: "bob" });
  t.match(own, { status: 400, issues: [{ path: "/scope" }, { path: "/subject" }] });
  t.match(await app.refuse({ parent: root.id }), { status: 404, issues: [{ path: "/parent" }] });
});
