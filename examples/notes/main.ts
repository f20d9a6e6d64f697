import { createRuntime, type Message } from "mullion";
import { callModel, type Reply } from "./model.js";
import definition from "./mullion.config.js";
import { Notebook } from "./notebook.js";

const MOST_STEPS = 8;

const runtime = await createRuntime({ ...definition, app: "notes" });
const notebook = new Notebook();

async function ask(brief: string): Promise<void> {
  console.log(`> ${brief}`);
  let window = await runtime.turn({
    agent: "assistant",
    scope: { displayName: "Ada", plan: "teams", workspaceId: "ws_81f3" },
    subject: "ada",
    session: "monday",
    brief,
  });
  for (let step = 0; step < MOST_STEPS; step++) {
    const reply = await callModel(window.request);
    const providerMessages = { format: "openai-chat" as const, messages: [reply] };
    if (!reply.tool_calls?.length) {
      await runtime.finish(window.id, { providerMessages });
      const { inputTokens, history } = window.receipt;
      console.log(`${reply.content}\n(${inputTokens} tokens in, ${history.kept} past messages)\n`);
      return;
    }
    window = await runtime.step(window.id, { providerMessages, messages: reply.tool_calls.map(runTool) });
  }
  throw new Error(`The model was still calling tools after ${MOST_STEPS} steps.`);
}

function runTool({ id, function: call }: NonNullable<Reply["tool_calls"]>[number]): Message {
  console.log(`  ${call.name} ${call.arguments}`);
  try {
    const result = notebook.run(call.name, JSON.parse(call.arguments));
    return { role: "tool", toolCallId: id, content: JSON.stringify(result) };
  } catch (error) {
    return { role: "tool", toolCallId: id, content: String(error), isError: true };
  }
}

await runtime.setState("ada", "profile", { style: "brief" });
await ask("Note: book the Lisbon tram tour by 3 March");
await ask("Note: water the ferns");
await ask("What did I plan for Lisbon?");
await runtime.close();
