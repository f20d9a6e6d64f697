/** An assistant message of OpenAI's Chat Completions. */
export type Reply = {
  role: "assistant";
  content: string | null;
  tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
};

/**
 * A scripted stand-in, so that the example needs no key. With a real model, this is
 * `(await openai.chat.completions.create(request)).choices[0].message`.
 */
export async function callModel(request: unknown): Promise<Reply> {
  const { messages } = request as { messages: { role: string; content: string }[] };
  const { role, content = "" } = messages.at(-1) ?? {};
  if (role === "tool") {
    return { role: "assistant", content: content.includes('"saved"') ? "Saved." : `I found:\n${content}` };
  }
  const [, text] = /^Note: (.+)/s.exec(content) ?? [];
  const [name, input] = text
    ? ["save_note", { text }]
    : ["search_notes", { query: content.match(/\w+/g)?.at(-1) }];
  const call = { name, arguments: JSON.stringify(input) };
  return {
    role: "assistant",
    content: null,
    tool_calls: [{ id: `call_${messages.length}`, type: "function", function: call }],
  };
}
