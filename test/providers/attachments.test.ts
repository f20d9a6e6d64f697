import t from "tap";
import { providerFor } from "../../src/providers/index.js";
import {
  assistant,
  call,
  calling,
  defectOf,
  FORMATS,
  image,
  LLAMA,
  PDF,
  modelOf,
  pdf,
  PNG,
  read,
  result,
  user,
  write,
} from "./samples.js";

const blocksOf = (format, ...attachments) => {
  const [{ content, parts }] = write(format, [user("See", { attachments })]).items;
  return (content ?? parts).slice(1);
};

t.test("writes an image and a PDF in each provider's shape", async (t) => {
  const [url, file_data] = [`data:image/png;base64,${PNG}`, `data:application/pdf;base64,${PDF}`];
  t.strictSame(blocksOf("openai-chat", image, pdf), [
    { type: "image_url", image_url: { url } },
    { type: "file", file: { filename: "paper.pdf", file_data } },
  ]);
  t.strictSame(blocksOf("openai-responses", image, pdf), [
    { type: "input_image", image_url: url, detail: "auto" },
    { type: "input_file", filename: "paper.pdf", file_data },
  ]);
  t.strictSame(blocksOf("anthropic", image, pdf), [
    { type: "image", source: { type: "base64", media_type: "image/png", data: PNG } },
    {
      type: "document",
      source: { type: "base64", media_type: "application/pdf", data: PDF },
      title: "paper.pdf",
    },
  ]);
  t.strictSame(blocksOf("gemini", image, pdf), [
    { inlineData: { mimeType: "image/png", data: PNG } },
    { inlineData: { mimeType: "application/pdf", data: PDF } },
  ]);
  t.match(blocksOf("bedrock", image, pdf), [
    { image: { format: "png", source: { bytes: PNG } } },
    { document: { format: "pdf", name: /^paper pdf \(\w{10}\)$/, source: { bytes: PDF } } },
  ]);
});

t.test("reads back the attachments that it wrote", async (t) => {
  for (const format of FORMATS) {
    const [message] = read(format, ...write(format, [user("See", { attachments: [image, pdf] })]).items);
    t.has(
      message,
      user("See", { attachments: [image, { kind: "file", mediaType: "application/pdf", data: PDF }] }),
      format,
    );
  }
});

t.test("finds the type of an attachment that states none", async (t) => {
  const expected = blocksOf("bedrock", image);
  t.strictSame(blocksOf("bedrock", { kind: "image", data: PNG }), expected);
  t.strictSame(blocksOf("bedrock", { kind: "image", url: `data:image/png;base64,${PNG}` }), expected);
  t.strictSame(blocksOf("gemini", { kind: "image", url: "https://example.com/a.JPG?v=1" }), [
    { fileData: { mimeType: "image/jpeg", fileUri: "https://example.com/a.JPG?v=1" } },
  ]);
});

t.test("passes on text files, audio, uploads and S3 objects", async (t) => {
  const notes = { kind: "file", mediaType: "text/csv", name: "a.csv", data: btoa("a,b") };
  t.strictSame(blocksOf("anthropic", notes)[0].source, {
    type: "text",
    media_type: "text/plain",
    data: "a,b",
  });
  t.strictSame(blocksOf("openai-chat", notes), [{ type: "text", text: '[File "a.csv"]\na,b' }]);
  t.strictSame(blocksOf("openai-chat", { kind: "file", mediaType: "audio/mp3", data: "AAAA" }), [
    { type: "input_audio", input_audio: { data: "AAAA", format: "mp3" } },
  ]);
  t.strictSame(blocksOf("openai-responses", { kind: "file", fileId: "file-1", provider: "openai-chat" }), [
    { type: "input_file", file_id: "file-1" },
  ]);
  const s3Location = { uri: "s3://bucket/a", bucketOwner: "111122223333" };
  const stored = {
    role: "user",
    content: [{ text: "See" }, { video: { format: "mp4", source: { s3Location } } }],
  };
  t.strictSame(write("bedrock", read("bedrock", stored)).items, [stored]);
});

t.test("what a provider cannot take is refused in a brief, and a note later", async (t) => {
  const cases = [
    ["bedrock", { kind: "image", url: "https://example.com/a.png" }, /a\.png.*given by URL/],
    ["gemini", { kind: "file", fileId: "file-1", provider: "openai-chat" }, /uploaded to "openai-chat"/],
    ["anthropic", { kind: "file", mediaType: "audio/wav", data: "AAAA" }, /audio\/wav/],
    ["openai-chat", { ...image, data: "not base64!" }, /not base64/],
  ];
  for (const [format, attachment, named] of cases) {
    const messages = [user("See", { attachments: [attachment] }), assistant("Seen")];
    t.match(
      defectOf(() => providerFor(format).checkBrief(messages[0], modelOf(format))),
      {
        defect: "format-unsupported",
        detail: named,
        issues: [{ path: "/attachments/0" }],
      },
    );
    const past = write(format, messages, { current: false });
    t.match(past.json, "[Attachment not shown: ");
    t.match(past.repairs, [{ code: "attachment-omitted", seq: 0, message: named }]);
  }
});

t.test("an image that the model made never refuses a step", async (t) => {
  const drawn = [user("Draw"), assistant("Here", { attachments: [image] })];
  t.strictSame(
    write("openai-chat", drawn).items[1].content,
    'Here\n\n[Attachment not shown: image of type "image/png"]',
  );
  t.strictSame(write("gemini", drawn).items[1].parts[1], {
    inlineData: { mimeType: "image/png", data: PNG },
  });
});

t.test("a result's image stays in it, or follows all the results", async (t) => {
  const messages = [
    user("Go"),
    calling(call("c1"), call("c2")),
    result("c1", "Shot", { attachments: [image] }),
    result("c2", "ok"),
  ];
  for (const format of ["openai-responses", "anthropic", "gemini", "bedrock"]) {
    const { json, codes } = write(format, messages);
    t.ok(json.includes(PNG) && !codes.includes("attachment-moved"), format);
  }
  const chat = write("openai-chat", messages);
  t.strictSame(
    chat.items.map(({ role }) => role),
    ["user", "assistant", "tool", "tool", "user"],
  );
  t.match(chat.items[4].content, [
    { text: '[Attached to the result of tool "find"]' },
    { type: "image_url" },
  ]);
  t.strictSame(chat.codes, ["attachment-moved"]);
  t.strictSame(write("bedrock", messages, { model: LLAMA }).codes, ["attachment-moved", "message-added"]);
});

t.test("Bedrock's documents get text beside them, and names that differ", async (t) => {
  const [text, first, second] = write("bedrock", [user("", { attachments: [pdf, pdf] })]).items[0].content;
  t.strictSame(text, { text: "[Attached]" });
  t.not(first.document.name, second.document.name);
});

t.test("how closely to look goes back to the provider that was told", async (t) => {
  const sent = {
    gemini: {
      role: "user",
      parts: [
        {
          inlineData: { mimeType: "image/png", data: PNG },
          mediaResolution: { level: "MEDIA_RESOLUTION_LOW" },
        },
      ],
    },
    "openai-responses": { role: "user", content: [{ type: "input_file", file_id: "file-1", detail: "low" }] },
    "openai-chat": {
      role: "user",
      content: [{ type: "image_url", image_url: { url: "https://example.com/a", detail: "low" } }],
    },
  };
  for (const [format, message] of Object.entries(sent))
    t.strictSame(write(format, read(format, message)).items, [message]);
});
