defaults:
  format: anthropic
  model: claude-sonnet-4-5
  # The prompt's start stays the same from call to call, so most of it is read from Claude's cache.
  layout: cache
  # Old results become stubs of one line. The model gets one back with read_result.
  folding: {}
  builtins: [read_result, read_skill]
  # The server writes a summary in the background, before old exchanges have to leave the window.
  summarise: { upstream: anthropic, format: anthropic, model: claude-haiku-4-5 }
  # Far less than the model's window, since every call pays for what is in it.
  budget: { contextTokens: 32000, reserveTokens: 8000 }

tools:
  list_files:
    description: List every file in the project.
  read_file:
    description: Read a text file.
    inputSchema:
      type: object
      required: [path]
      properties:
        path: { type: string }
    # A longer file is cut to its head and tail, with a handle for the rest.
    budgetTokens: 4000
  write_file:
    description: Create a file, or replace all of its text.
    inputSchema:
      type: object
      required: [path, text]
      properties:
        path: { type: string }
        text: { type: string }
