import t from "tap";
import { load, matchLines } from "../support/folder.js";

const TEXT = "Café “crème” – 5 €\nNaïve. 设置 🦞";
const utf16 = (text) => Buffer.from(text, "utf16le");
const utf32 = (text) =>
  Buffer.from(Uint32Array.from(Array.from(text, (c: string) => c.codePointAt(0))).buffer);
const bytes = (latin1) => Buffer.from(latin1, "latin1");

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

t.test("reads Windows-1252, and says so", async (t) => {
  const { text, warnings } = await soul(
    t,
    bytes("Hello.\r\nCaf\xe9 \x93cr\xe8me\x94 \x96 5 \x80 \x93CAF\xc9\x94"),
  );
  t.equal(text, "Hello.\nCafé “crème” – 5 € “CAFÉ”");
  matchLines(t, warnings, [/^SOUL.md:2 .*Windows-1252, which gives "é"/]);
});

t.test("a stray Windows-1252 byte does not spoil the UTF-8 around it", async (t) => {
  const { text, warnings } = await soul(t, Buffer.concat([Buffer.from(TEXT), bytes(" it\x92s")]));
  t.equal(text, `${TEXT} it’s`);
  t.equal(warnings.length, 1);
});

for (const [form, content] of Object.entries({
  "Windows-1251": bytes("\xcf\xf0\xe8\xe2\xe5\xf2, \xec\xe8\xf0"),
  "Shift JIS": bytes("\x82\xb1\x82\xf1\x82\xc9\x82\xbf\x82\xcd"),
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
