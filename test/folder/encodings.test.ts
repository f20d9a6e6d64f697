import iconv from "iconv-lite";
import t from "tap";
import { load, matchLines } from "../support/folder.js";

const TEXT = "Café “crème” – 5 €\nNaïve. 设置 🦞";
const utf16 = (text) => Buffer.from(text, "utf16le");
const utf32 = (text) =>
  Buffer.from(Uint32Array.from(Array.from(text, (c: string) => c.codePointAt(0))).buffer);

async function soul(t, content) {
  const loaded = await load(t, { "SOUL.md": content });
  return { ...loaded, text: loaded.definition.workspace?.files[0].text };
}

for (const [form, content] of Object.entries({
  "UTF-8 with a mark": `\uFEFF${TEXT}`,
  "UTF-8 with two marks": `\uFEFF\uFEFF${TEXT}`,
  CRLF: TEXT.replace("\n", "\r\n"),
  CR: TEXT.replace("\n", "\r"),
  "CRLF converted twice": TEXT.replace("\n", "\r\r\n"),
  "UTF-16LE": utf16(`\uFEFF${TEXT}`),
  "UTF-16BE": utf16(`\uFEFF${TEXT}`).swap16(),
  "UTF-16LE with no mark": utf16(TEXT),
  "UTF-16BE with no mark": utf16(TEXT).swap16(),
  "UTF-32LE": utf32(`\uFEFF${TEXT}`),
  "UTF-32BE": utf32(`\uFEFF${TEXT}`).swap32(),
})) {
  t.test(`reads ${form}`, async (t) => {
    const { text, findings } = await soul(t, content);
    t.equal(text, TEXT);
    t.same(findings, []);
  });
}

for (const [encoding, written] of [
  ["Windows-1252", "Réponds “très” poliment à nos clients – la crème coûte 5 €."],
  ["Windows-1252", "Be kind to the customer. It’s £5 for the café’s “naïve” blend."],
  ["Windows-1250", "Příliš žluťoučký kůň úpěl ďábelské ódy."],
  ["Windows-1250", "Zażółć gęślą jaźń. Odpowiadaj krótko."],
  ["ISO-8859-2", "Jesteś pomocnym asystentem. Odpowiadaj krótko i uprzejmie, proszę."],
  ["Windows-1251", "Отвечай коротко и вежливо."],
  ["CP932", "こんにちは。短く答えてください。"],
]) {
  t.test(`reads ${encoding}, and says so`, async (t) => {
    const { text, warnings } = await soul(t, iconv.encode(`Hello.\r\n${written}`, encoding));
    t.equal(text, `Hello.\n${written}`);
    matchLines(t, warnings, [new RegExp(`^SOUL.md:2 .*${encoding}, which gives`)]);
  });
}

t.test("never reads valid UTF-8 as anything else", async (t) => {
  for (const written of ["é", "1 +AGE- 2", "~{<:~}", "a \u001b$B b", "Ã© \uFFFD"]) {
    const { text, findings } = await soul(t, written);
    t.same([text, findings], [written, []]);
  }
});

for (const [form, content] of Object.entries({
  "UTF-8 that holds a NUL": "Be kind\0 to all.",
  "UTF-16 that was cut short": utf16(`\uFEFF${TEXT}`).subarray(0, -1),
  "UTF-16 appended to UTF-8": Buffer.concat([
    Buffer.from("A long first line, in plain ASCII.\n\n"),
    utf16("Hi"),
  ]),
  "an equal share of UTF-8 and UTF-16": Buffer.concat([
    Buffer.from("Be kind to all.\n"),
    utf16("And be brief.\r\n"),
  ]),
})) {
  t.test(`refuses ${form} and does not guess`, async (t) => {
    matchLines(t, (await soul(t, content)).faults, [/^SOUL.md.* Save it as UTF-8/]);
  });
}
