// Compiled by types.test.ts and never run.
import { createRuntime, defineAmbient, defineApp, type Definition } from "mullion";
import { z } from "zod";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): {
  is<Wanted>(...same: Same<Actual, Wanted> extends true ? [] : [never]): string;
};

const ambient = defineAmbient({
  scope: z.object({
    name: z.string(),
    plan: z.enum(["solo", "teams"]).default("solo"),
    workspaceId: z.string().nullish(),
    user: z.object({ email: z.string(), age: z.number() }).optional(),
  }),
  private: ["workspaceId", "user.email"],
  sections: ({ scope }) => {
    typeOf(scope.name).is<string>();
    typeOf(scope.plan).is<"solo" | "teams">();
    typeOf(scope.workspaceId).is<boolean>();
    typeOf(scope.user?.email).is<boolean | undefined>();
    typeOf(scope.user?.age).is<number | undefined>();
    // @ts-expect-error The schema has no such field.
    typeOf(scope.missing);
    return [scope.workspaceId && { id: "tenancy", text: "In a workspace.", overflow: "refuse" }];
  },
});

// @ts-expect-error The schema has no such field.
defineAmbient({ scope: z.object({ a: z.string() }), private: ["b"] });
defineAmbient({
  scope: z.object({ a: z.number() }),
  sections: [
    { id: "liquid", text: "{{ scope.a }}" },
    { id: "code", text: ({ scope }) => typeOf(scope.a).is<number>() },
  ],
});

const runtime = await createRuntime({
  ambient,
  state: {
    cart: {
      schema: z.array(z.string()),
      render: ({ value, scope }) => typeOf(value).is<string[]>() + scope.name,
    },
    count: { schema: z.number(), render: ({ value }) => typeOf(value).is<number>() },
    free: { render: ({ value }) => typeOf(value).is<unknown>() },
    json: { schema: { type: "string" }, render: "{{ value }}" },
  },
  tools: {
    share: {
      inputSchema: z.object({ to: z.string() }),
      when: ({ scope }) => typeOf(scope.workspaceId).is<boolean>(),
      view: ({ value }: { value: { url: string } }) => value.url,
    },
  },
  agents: { assistant: { prompt: "Help.", tools: ["share"], layout: "cache" } },
  db: "notes.db",
});

const turn = await runtime.turn({
  scope: { name: "Ada", workspaceId: "w1" },
  brief: "Hi",
  deliverable: { description: "A title.", schema: z.object({ title: z.string() }) },
});
typeOf(turn.receipt.inputTokens).is<number>();
// @ts-expect-error The name is missing.
await runtime.turn({ scope: { plan: "solo" }, brief: "Hi" });
// @ts-expect-error A turn gives the private value itself.
await runtime.turn({ scope: { name: "Ada", workspaceId: true }, brief: "Hi" });
// @ts-expect-error The key is "agents".
await createRuntime({ agent: {} });

const inline = defineApp({
  ambient: { scope: z.object({ id: z.string() }), private: ["id"] },
  tools: { t: { when: ({ scope }) => typeOf(scope.id).is<boolean>() } },
});
await (await createRuntime({ ...inline, app: "other" })).turn({ scope: { id: "a" }, brief: "Hi" });

// The JSON form is taken as it is.
declare const json: Definition;
await (await createRuntime(json)).turn({ scope: { anything: 1 }, brief: "Hi" });
await runtime.register(json);
await runtime.register(inline, { label: "canary" });
await (await createRuntime()).turn({ brief: "Hi" });
