const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** The body goes in a quoted here-document: the shell expands nothing in it, and it may be of any size. */
function curl(url: string, headers: readonly string[], json: string, flags: readonly string[] = []): string {
  const options = [
    ...flags,
    ...[...headers, "content-type: application/json"].map((header) => `-H "${header}"`),
  ];
  return `${[`curl ${url}`, ...options, "--data-binary @- <<'JSON'"].join(" \\\n  ")}\n${json}\nJSON\n`;
}

/** A command that sends a body to its provider, with the key from the environment. */
export function providerCurl(
  format: string | undefined,
  model: string | undefined,
  json: string,
): string | undefined {
  const name = encodeURIComponent((model ?? "MODEL").toWellFormed());
  const openai = ["authorization: Bearer $OPENAI_API_KEY"];
  switch (format) {
    case "openai-chat":
      return curl("https://api.openai.com/v1/chat/completions", openai, json);
    case "openai-responses":
      return curl("https://api.openai.com/v1/responses", openai, json);
    case "anthropic":
      return curl(
        "https://api.anthropic.com/v1/messages",
        ["x-api-key: $ANTHROPIC_API_KEY", "anthropic-version: 2023-06-01"],
        json,
      );
    case "gemini":
      return curl(
        quote(
          `https://generativelanguage.googleapis.com/v1beta/models/${name.replace(/^models%2F/, "")}:generateContent`,
        ),
        ["x-goog-api-key: $GEMINI_API_KEY"],
        json,
      );
    case "bedrock":
      return curl(
        `"https://bedrock-runtime.$AWS_REGION.amazonaws.com"${quote(`/model/${name}/converse`)}`,
        ["authorization: Bearer $AWS_BEARER_TOKEN_BEDROCK"],
        json,
      );
    default:
      return undefined;
  }
}

/** A command that opens the same turn again. */
export function turnCurl(origin: string, keyed: boolean, json: string): string {
  return curl(quote(`${origin}/turns`), keyed ? ["authorization: Bearer $MULLION_KEY"] : [], json, [
    "--globoff",
  ]);
}
