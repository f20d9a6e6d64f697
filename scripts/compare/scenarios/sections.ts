import type { Scenario } from "../caller.js";
import { chats, skills } from "../data.js";
import { callsAndResults, limit, lookBack, NOW, SETTINGS } from "./turns.js";

const said = (chat: number) =>
  (chats()[chat]?.sessions.flat() ?? []).map(({ role, name, content }) => ({ role, name, content }));

const everything = (tone: string) => ({
  ambient: {
    scope: { type: "object", required: ["name"], properties: { name: { type: "string" }, tenant: {} } },
    private: ["tenant"],
    sections: [
      { id: "identity", text: "You are helping {{ scope.name }}." },
      { id: "tenancy", text: "{% if scope.tenant %}In a workspace.{% endif %}" },
      { id: "motto", text: "{% for n in (1..30) %}Be exact. {% endfor %}", budgetTokens: 20 },
    ],
  },
  state: {
    profile: { schema: { type: "object", required: ["style"] }, render: "Answer {{ value.style }}." },
    cart: { render: "{% for item in value %}- {{ item }}\n{% endfor %}", budgetTokens: 60 },
  },
  tools: {
    search: { description: "Find notes.", view: "{{ value.hits | map: 'text' | join: '; ' }}" },
    share: { description: "Share a note.", when: "scope.tenant" },
  },
  skills: skills(),
  workspace: {
    identity: "You are the notes assistant.",
    path: "/srv/notes",
    memoryFiles: ["memory/today.md"],
    files: [{ name: "SOUL.md", text: "Be kind.\n\nBe brief." }],
    memory:
      "# Shared\n\n- The office shuts at six.\n- Painting class is on Fridays.\n\nInvoices go to finance.",
  },
  agents: {
    assistant: {
      prompt: "Be ${tone}. Topic: $ARGUMENTS, and first ${1}.",
      variables: { tone },
      skills: ["Quote dates exactly."],
      useSkills: ["internal-comms"],
      offerSkills: Object.keys(skills()).slice(1, 6),
      tools: ["search", "share"],
      state: ["profile", "cart"],
    },
  },
});

/** Every kind of section at once, in windows that hold all, some and hardly any of them. */
export const sections: Scenario = async (call) => {
  const [app, subject, messages] = ["sections", "ada", said(0)];
  const texts = messages.map(({ content }) => content);
  const ada = `/apps/${app}/subjects/${subject}`;
  await call("app", `PUT /apps/${app}`, everything("calm"));
  await call("draft", `PUT /apps/${app}?label=draft`, everything("brisk"));
  await call("profile", `PUT ${ada}/state/profile`, { value: { style: "briefly" } });
  for (const [n, text] of texts.slice(100, 130).entries())
    await call(`entry ${n}`, `POST ${ada}/memory`, { text, pinned: n % 13 === 0 });

  const hits = JSON.stringify({ hits: texts.slice(200, 215).map((text, id) => ({ id, text })) });
  const deliverable = { description: "A plan.", schema: { type: "object", required: ["plan"] } };
  for (const { name: session, settings } of SETTINGS) {
    const path = `/apps/${app}/sessions/${session}`;
    await call(session, `POST ${path}/messages`, { subject, messages: messages.slice(0, 58) });
    await call(session, `PUT ${path}/summary`, { text: texts.slice(0, 8).join("\n"), throughSeq: 18 });
    let before: string | undefined;
    for (const tokens of [50_000, 5000, 3400, 2400, 900]) {
      const about = `${session} in ${tokens}`;
      const { id } = await call(about, "POST /turns", {
        ...settings,
        app,
        subject,
        session,
        agent: "assistant",
        scope: { name: "Ada", tenant: tokens > 3000 ? "acme" : null },
        brief: "Which painting did Melanie show at the support group?",
        args: "art and family",
        state: { cart: texts.slice(300, 304) },
        documents: [0, 1, 2].map((n) => ({
          title: `Page ${n}`,
          text: texts.slice(n * 9, n * 9 + 9).join("\n"),
        })),
        skillInstructions: "Answer in English.",
        deliverable,
        budget: { ...limit(tokens), memoryTokens: 400, summaryTokens: 150 },
        now: NOW,
        timeZone: "Asia/Tokyo",
        tags: { tokens: String(tokens) },
        rawRequest: tokens === 5000 && "format" in settings,
      });
      if (!id) continue;
      const steps = `POST /turns/${id}/steps`;
      const usage = { inputTokens: 3000, outputTokens: 20, cachedTokens: 1000 };
      await call(`${about}, 1`, steps, { messages: callsAndResults("search", [hits, "not JSON"]) });
      if (tokens === 50_000 || tokens === 3400) {
        const other = { format: "anthropic", model: "claude-haiku-4-5", usage };
        await call(`${about}, 2`, steps, { messages: callsAndResults("share", [hits], "next"), ...other });
        await lookBack(call, about, id, before);
        await call(`${about} as a draft`, `POST /turns/${id}/replay`, { version: "draft", diff: true });
        await call(`${about}, child`, "POST /turns", { parent: id, brief: "Go on.", now: NOW, dryRun: true });
      }
      const reply = [{ role: "assistant", content: "A sunrise." }];
      await call(about, `POST /turns/${id}/finish`, { messages: reply, deliverable: { plan: "Paint." } });
      before = id;
    }
  }
  await call("draft", `POST /apps/${app}/replays`, { version: "draft", baseline: "live", limit: 12 });
  const page = await call("first page", `GET /turns?app=${app}&tag=tokens:5000&limit=5`);
  await call("next page", `GET /turns?app=${app}&tag=tokens:5000&limit=5&cursor=${page.nextCursor}`);
  for (const path of ["", "/versions", "/skills/debugging"]) await call("read", `GET /apps/${app}${path}`);
  for (const path of ["/memory", "/state"]) await call("read", `GET ${ada}${path}`);
  await call("erase", `DELETE ${ada}`);
  await call("erased", `GET ${ada}`);
};

/** Which entries each brief keeps, as entries are added, edited and deleted. */
export const memory: Scenario = async (call) => {
  const entries = "/apps/memory/subjects/bo/memory";
  const texts = [
    ...said(1)
      .slice(0, 150)
      .map(({ content }) => content),
    "我对花生过敏。",
    "Café crème, naïve",
  ];
  const briefs = [
    ...(chats()[1]?.questions ?? []).slice(0, 40).map(({ question }) => question),
    "花生",
    "cafe",
  ];
  await call("app", "PUT /apps/memory", {});
  const ids: (string | undefined)[] = [];
  for (const [n, text] of texts.entries())
    ids.push((await call(`entry ${n}`, `POST ${entries}`, { text })).id);
  for (const [n, brief] of briefs.entries()) {
    if (n % 5 === 1) await call(`edit ${n}`, `PUT ${entries}/${ids[n]}`, { text: brief, pinned: n === 11 });
    if (n % 5 === 2) await call(`delete ${n}`, `DELETE ${entries}/${ids[n]}`);
    if (n % 5 === 3) await call(`add ${n}`, `POST ${entries}`, { text: `${texts[n]} Again.` });
    const turn = { app: "memory", subject: "bo", brief, now: NOW, budget: { memoryTokens: 100 + n * 10 } };
    const { id } = await call(`brief ${n}`, "POST /turns", turn);
    if (n % 10 === 0) await lookBack(call, `brief ${n}`, id);
  }
};
