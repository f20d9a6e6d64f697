import { z } from "zod";
import { Name, Tokens } from "./common.js";

const flag = (meaning: string) => z.boolean().describe(meaning);
const most = (meaning: string) => z.int().min(0).describe(meaning);

export const BodyRules = z
  .strictObject({
    maxOutputTokens: z.int().min(1).describe("The largest output cap that it takes."),
    reasons: flag("It thinks before it answers, out of the same output cap."),
    outputField: z.enum(["max_completion_tokens", "max_tokens"]).describe("Chat's field for the output cap."),
    hostCutsWindow: flag("Its host silently cuts a prompt to a window of its own."),

    order: z
      .enum(["free", "user-at-ends", "reply-after-results", "alternating"])
      .describe(
        "Each adds to the one before: the user opens and ends; no user message follows results; no role repeats.",
      ),
    prefill: flag("A window may end on the assistant, whose message the model goes on with."),
    systemText: flag("It takes system text. If not, a user message carries it."),
    systemMessages: flag("It takes system messages in mid-conversation."),
    speakerNames: flag("Chat messages may have a `name`."),
    blankText: flag("A message may be blank."),
    shortCallIds: flag("A call's id is exactly nine letters and digits."),
    resultStatus: flag("A Bedrock result can be flagged as failed."),
    mediaInResults: flag("A result may hold images and files."),
    mistralParts: flag("Chat content may hold Mistral's `thinking` and `document_url` parts."),

    thinkingBound: flag("Its thinking is valid only while nothing before it changes."),
    unsignedReasoning: flag("Bedrock takes back reasoning that has no signature."),
    callSignatures: flag("The current turn's calls need Gemini's thought signatures."),
    needsReasoning: flag("With tools, each assistant message in Chat needs `reasoning_content`."),
    pastReasoningFields: z
      .array(Name)
      .max(16)
      .describe("Chat's reasoning fields that go back in later turns."),

    cacheMarks: flag("It caches at marks."),
    cacheField: z
      .enum(["cache_control", "prompt_cache_breakpoint"])
      .describe("The mark, in OpenAI's formats."),
    marksOnlyText: flag("A Bedrock `cachePoint` may follow only text."),
    cacheTtl: flag("A mark can say how long the cache lasts."),
    minCachedTokens: Tokens.describe("A shorter prompt is not cached."),

    strictTools: z.enum(["none", "openai", "claude"]).describe("Whose strict mode it has."),
    forcedCalls: flag("It can be made to call a tool."),
    reasonsWithTools: flag('If not, Chat sends `reasoning_effort: "none"` with tools.'),
    unicodePatterns: flag("A schema's `pattern` may use `\\p{…}`."),
    anyPropertyName: flag("If not, a property's name is up to 64 letters, digits, `_`, `.` and `-`."),

    maxTools: most("Tools in a request."),
    maxCalls: z.int().min(1).describe("Calls in one message."),
    maxImages: most("Images in a request."),
    maxDocuments: most("Documents in a request."),
    maxVideos: most("Videos in a request."),
    maxBodyBytes: most("Bytes of a request."),
    maxImageBytes: most("Bytes of one image, before base64."),
    maxDocumentBytes: most("Bytes of one document, before base64."),
    maxImageSide: most("Pixels on an image's longer side."),
    manyImages: z
      .strictObject({ over: z.int().min(0), maxSide: z.int().min(0) })
      .describe("In a request of more than `over` images, none may be larger than `maxSide`.")
      .meta({ id: "ManyImages" }),
  })
  .partial()
  .meta({ id: "BodyRules", description: "What a model's bodies may hold. Each replaces the built-in rule." });
