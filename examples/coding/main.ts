import { resolve } from "node:path";
import Anthropic from "@anthropic-ai/sdk";
import { Client } from "mullion";
import { runTool } from "./files.js";

const MOST_STEPS = 200;

const [folder, ...tasks] = process.argv.slice(2);
if (!folder || tasks.length === 0) {
  console.error('Usage: npx tsx main.ts FOLDER "A task" ["Another task"…]');
  process.exit(2);
}
const root = resolve(folder);
const anthropic = new Anthropic();
const mullion = new Client({
  url: process.env.MULLION_URL ?? "http://127.0.0.1:4141",
  key: process.env.MULLION_KEY,
});

for (const task of tasks) await work(task);

/** One turn. The folder names the session, so a later run goes on where this one stopped. */
async function work(brief: string): Promise<void> {
  let window = await mullion.turn({ agent: "coder", session: root, brief });
  const builtins = new Set(window.tools.filter((tool) => tool.builtin).map((tool) => tool.name));

  for (let step = 0; step < MOST_STEPS; step++) {
    for (const { message } of window.receipt.warnings) console.error(`  warning: ${message}`);
    const response = await anthropic.messages.create(
      window.request as unknown as Anthropic.MessageCreateParamsNonStreaming,
    );
    const providerMessages = { format: "anthropic" as const, messages: [{ ...response }] };

    const calls = response.content.filter((block) => block.type === "tool_use");
    if (calls.length === 0) {
      await mullion.finish(window.id, { providerMessages });
      for (const block of response.content) if (block.type === "text") console.log(block.text);
      const { inputTokens, folding, history } = window.receipt;
      console.log(
        `(${inputTokens} tokens in, ${folding?.calls ?? 0} calls folded, ${history.summarised ?? 0} messages summarised)`,
      );
      return;
    }

    for (const { name } of calls) console.log(`  ${name}`);
    // Mullion answers its built-ins itself, so those are sent with no result.
    const messages = calls
      .filter(({ name }) => !builtins.has(name))
      .map(({ id, name, input }) => ({
        role: "tool" as const,
        toolCallId: id,
        ...runTool(root, name, input),
      }));
    window = await mullion.step(window.id, { providerMessages, messages });
  }
  await mullion.finish(window.id, {
    messages: [{ role: "assistant", content: `I stopped after ${MOST_STEPS} steps.` }],
  });
  console.log(`Stopped after ${MOST_STEPS} steps.`);
}
