// Impure on purpose: a turn whose scope asks is told how often the view has run since the last that did.
let runs = 0;

export default {
  ambient: {
    /** @param {{scope: {asks?: boolean}}} turn */
    sections({ scope }) {
      if (!scope.asks) return [];
      const text = `The view has run ${runs} times.`;
      runs = 0;
      return [{ id: "runs", text }];
    },
  },
  tools: {
    lookup: {
      budgetTokens: 5000,
      /** @param {{value: {rows: unknown[]}}} result */
      view({ value }) {
        runs++;
        return value.rows.map((row) => JSON.stringify(row)).join("\n");
      },
    },
  },
  agents: { clerk: { tools: ["lookup"], format: "openai-chat", model: "gpt-4o" } },
};
