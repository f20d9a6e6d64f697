import type { ChatMessage, Corpus } from "./chat.js";

const WORDS = (
  "the a your my order flight booking seat refund card balance address change cancel confirm please can " +
  "will need is was to for with on from before after tomorrow morning price total item return delivery " +
  "account policy thanks help check available status baggage upgrade payment number and but it that"
).split(" ");

const EXCHANGES = 600;

/** Stands in for the recorded conversations, at about their size: 100 tokens a message, much of it JSON. */
export function generateCorpus(): Corpus {
  let state = 1;
  const below = (limit: number) => (state = (state * 48_271) % 2_147_483_647) % limit;
  const several = <T>(count: number, make: () => T) => Array.from({ length: count }, make);
  const words = (count: number) => several(count, () => WORDS[below(WORDS.length)]).join(" ");
  const prose = (sentences: number) => several(sentences, () => `So ${words(6 + below(12))}.`).join(" ");
  const row = () => ({ id: `R${below(1e7)}`, status: words(2), price: below(90_000) / 100, note: words(5) });

  function toolUse(): ChatMessage[] {
    const id = `call_${below(1e9)}`;
    const call = { name: "find_orders", arguments: JSON.stringify({ query: words(4) }) };
    return [
      { role: "assistant", content: null, tool_calls: [{ id, type: "function", function: call }] },
      { role: "tool", tool_call_id: id, content: JSON.stringify(several(2 + below(16), row)) },
    ];
  }

  const exchanges = several(EXCHANGES, (): ChatMessage[] => [
    { role: "user", content: prose(1 + below(3)) },
    ...several(below(3), toolUse).flat(),
    { role: "assistant", content: prose(2 + below(9)) },
  ]);
  return { source: "generated conversations", instructions: prose(90), exchanges };
}
