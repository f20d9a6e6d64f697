const tool = (description, more = {}) => ({
  description,
  inputSchema: { type: "object", properties: { input: { type: "string" } } },
  ...more,
});

/** Each takes about 25 tokens. */
export const TOOLS = {
  clock: tool("Tells the time."),
  sky__getForecast: tool("Weather for a city, by day."),
  sky__getAlerts: tool("Storm warnings."),
  mail__send: tool("Sends an email to a recipient."),
  shop__refund: tool("Pays an order back.", { examples: ["I want my money returned, secretword."] }),
  vault__wipe: tool("Erases the database.", { when: "scope.admin" }),
  "My Server__translate": tool("Translates a sentence."),
  ...Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`filler${n}`, tool(`Thing${n}.`)])),
};

export const offering = (agent = {}, more = {}) => ({
  tools: TOOLS,
  defaults: { format: "openai-chat", model: "gpt-4o", budget: { toolTokens: 200 } },
  agents: { a: { tools: ["clock"], offerTools: ["*"], ...agent } },
  ...more,
});

export const loadedIn = ({ receipt }) => receipt.catalogue.loaded;
export const namesIn = ({ tools }) => tools.map(({ name }) => name);
