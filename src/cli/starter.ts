/** What `mullion init` writes, by path. */
export const STARTER: Readonly<Record<string, string>> = {
  "mullion.yaml": `# Check this folder with "mullion check", and see a window with "mullion turn".

ambient:
  # Facts about whom a turn serves, as JSON Schema. Every turn's scope is checked against it.
  scope:
    type: object
    required: [displayName]
    properties:
      displayName: { type: string }
  # Liquid templates. Each becomes a section of the window.
  sections:
    - id: identity
      text: "You are helping {{ scope.displayName }}."

# Values that are stored for a subject or sent with a turn. A block with no value is left out.
state:
  preferences:
    schema:
      type: object
      required: [language]
      properties:
        language: { type: string }
    render: "Reply in {{ value.language }}."

# Mullion offers tools to the model. Your code runs them.
tools:
  search:
    description: Search the documentation.
    inputSchema:
      type: object
      required: [query]
      properties:
        query: { type: string }
    budgetTokens: 2000

# For every turn. An agent, and then a request, can override each.
defaults:
  # Keeps the start of the prompt the same from turn to turn, so that providers can cache it.
  layout: cache
  # Old tool results shrink to one line. read_result reads them again.
  folding: {}
  # Tools that Mullion answers itself, when a step brings their calls.
  builtins: [read_result, search_history, find_tools]
  # Room for earlier messages that bear on the brief.
  budget: { recallTokens: 1000 }
  # They come from all of the subject's sessions. Where a subject is a team, its members would recall each
  # other's chats: write "session" then.
  recallFrom: subject
`,

  "agents/assistant.md": `---
tools: [search]
# Each turn loads the likeliest of the other tools. Save an MCP server's list as tools/<server>.json.
offerTools: ["*"]
state: [preferences]
useSkills: [cite-sources]
---

Answer questions about our product. Search the documentation before you answer.
`,

  "skills/cite-sources/SKILL.md": `---
name: cite-sources
description: How to say where an answer came from.
---

Name the page that each fact came from. If you found nothing, say so.
`,
};
