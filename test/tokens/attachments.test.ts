import { deflateSync } from "node:zlib";
import fc from "fast-check";
import t from "tap";
import { imageSize } from "../../src/base/image-size.js";
import { PROVIDER_FORMATS } from "../../src/core/settings.js";
import { providerFor } from "../../src/providers/index.js";
import { attachmentTokens } from "../../src/tokens/attachments.js";
import { findModel } from "../../src/tokens/models.js";
import { pdfPages } from "../../src/tokens/pdf-pages.js";
import { weigherFor } from "../../src/tokens/weigh.js";

const bytes = (text) => Buffer.from(text, "latin1");
const hex = (digits) => Buffer.from(digits.replaceAll(" ", ""), "hex");
const sizeOf = (header) => imageSize(header.toString("base64"));

function png(width, height) {
  const header = Buffer.concat([bytes("\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), Buffer.alloc(16)]);
  header.writeUInt32BE(width, 16);
  header.writeUInt32BE(height, 20);
  return { kind: "image", mediaType: "image/png", data: header.toString("base64") };
}

const pages = (count) => `<< /Type /Pages /Count ${count} >>${"<< /Type /Page >>".repeat(count)}`;
const packed = (objects) =>
  Buffer.concat([
    bytes("%PDF-1.5\n<< /Type /ObjStm >>\nstream\r\n"),
    deflateSync(objects),
    bytes("\nendstream"),
  ]);
const pdf = (count) => ({
  kind: "file",
  mediaType: "application/pdf",
  data: btoa(`%PDF-1.4\n${pages(count)}`),
});
const cost = (attachment, name) => attachmentTokens(attachment, findModel(name), weigherFor(findModel(name)));

t.test("reads the size from each kind of header", async (t) => {
  const webp = (chunk, rest) => Buffer.concat([bytes(`RIFF\0\0\0\0WEBP${chunk}\0\0\0\0`), hex(rest)]);
  const HEADERS = {
    png: Buffer.from(png(640, 480).data, "base64"),
    gif: Buffer.concat([bytes("GIF89a"), hex("8002 e001")]),
    jpeg: hex("ffd8 ffe1 0006 ffc0ffc0 ffc4 0003 00 ffc2 0011 08 01e0 0280 03"),
    lossy: webp("VP8 ", "000000 9d012a 8002 e001"),
    lossless: webp("VP8L", "2f 7fc27700 0000000000"),
    extended: webp("VP8X", "00000000 7f0200 df0100"),
  };
  for (const [kind, header] of Object.entries(HEADERS)) {
    t.strictSame(sizeOf(header), { width: 640, height: 480 }, kind);
    const damaged = (length, tail) => void sizeOf(Buffer.concat([header.subarray(0, length), tail]));
    fc.assert(fc.property(fc.nat(32), fc.uint8Array(), damaged), { seed: 1, numRuns: 200 });
  }
});

t.test("reads no size from the memory that follows a truncated image, or from a text", async (t) => {
  for (let length = 0; length < 10; length++) {
    // Fills the part of Node's pool that the next small buffer will come from.
    const { buffer, byteOffset } = Buffer.allocUnsafe(1);
    new Uint8Array(buffer, byteOffset).fill(7);
    t.equal(sizeOf(bytes("GIF89a\x80\x02\xe0\x01").subarray(0, length)), undefined, `${length} bytes`);
  }
  for (const text of [
    "BMW sales rose by a tenth in the last quarter.",
    "P1\n2 3\n",
    '<svg width="9" height="9">',
  ]) {
    t.equal(sizeOf(bytes(text)), undefined, text);
  }
});

t.test("prices an image by its family's rule", async (t) => {
  t.equal(cost(png(1024, 1024), "gpt-4o"), 765);
  t.equal(cost(png(2048, 4096), "gpt-4o"), 1105);
  t.equal(cost({ ...png(4096, 8192), detail: "low" }, "gpt-4o"), 85);
  t.equal(cost(png(1024, 1024), "gpt-4.1-mini"), 1659);
  t.equal(cost(png(960, 540), "claude-opus-4-8"), 700);
  t.equal(cost(png(8000, 8000), "claude-opus-4-8"), 4784);
  t.equal(cost(png(300, 300), "gemini-2.5-flash"), 258);
  t.equal(cost(png(960, 540), "gemini-2.5-flash"), 6 * 258);
  t.equal(cost({ kind: "image", url: "https://example.com/a.png" }, "gpt-4o"), 765, "a photo, where unseen");
  t.equal(cost({ ...png(1024, 1024), tokens: 0 }, "gpt-4o"), 0, "the caller's figure wins");
});

t.test("prices a document by its pages, and a text file by its text", async (t) => {
  t.equal(cost(pdf(3), "claude-sonnet-4-5"), 7500);
  t.equal(pdfPages(packed(pages(12))), 12);
  t.equal(pdfPages(packed(Buffer.alloc(20_000_000))), 0, "and does not inflate without end");
  t.equal(cost({ kind: "file", fileId: "file-1" }, "gpt-4o"), 7500);
  t.equal(cost({ kind: "file", data: btoa("hello world") }, "gpt-4o"), 2);
});

const MODELS = ["gpt-4o", "gpt-5", "claude-sonnet-4-5", "gemini-2.5-pro", "us.amazon.nova-pro-v1:0"];

for (const [at, format] of PROVIDER_FORMATS.entries()) {
  t.test(`${format} bodies cost what their attachments do, and no base64 is tokenized`, async (t) => {
    const [provider, model] = [providerFor(format), findModel(MODELS[at], undefined, format)];
    const counted = new Set();
    const count = (text) => (counted.add(text), weigherFor(model)(text));
    const withAll = (attachments) => {
      const options = { model, hasTools: false, current: true };
      const { items } = provider.writeMessages([{ role: "user", content: "Look.", attachments }], options);
      return provider.countMessages(items, model, count);
    };
    const byUrl = { kind: "image", url: `data:image/png;base64,${png(50, 900).data}` };
    for (const attachment of [png(800, 600), { ...png(800, 600), detail: "low" }, byUrl, pdf(2)]) {
      t.equal(withAll([attachment]) - withAll([]), attachmentTokens(attachment, model, count));
    }
    t.strictSame([...counted], ["Look."]);
  });
}
