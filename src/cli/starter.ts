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
`,

  "agents/assistant.md": `---
tools: [search]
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
