import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import { detect } from "jschardet";
import type { Findings } from "../../base/findings.js";
import { lineAt, type Place } from "./place.js";

// What editors save. With the code pages of DOS and mainframes among them, short texts are often misread.
const detectEncodings = `utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be
  cp1252 cp1250 iso8859-2 cp1251 cp932 cp949 gb18030`.split(/\s+/);

/** A file's text, with LF line ends, so that every checkout has the same version. Nothing after a fault. */
export function textOf(bytes: Buffer, file: string, findings: Findings<Place>): string | undefined {
  const encoding =
    isUtf8(bytes) && !bytes.includes(0) ? "utf-8" : detect(bytes, { detectEncodings }).encoding;
  // CR CR LF is what a CRLF file becomes when it is converted twice.
  const text =
    encoding &&
    iconv
      .decode(bytes, encoding)
      .replace(/^\uFEFF+/, "")
      .replace(/\r\r?\n|\r/g, "\n");
  const isCutShort = /^utf-[13]/i.test(encoding ?? "") && bytes.length % 2 !== 0;
  if (text === null || isCutShort || (encoding !== "utf-8" && /[\0\uFFFD\p{Cs}]/u.test(text))) {
    const cause = "it is damaged, holds a NUL byte, or mixes encodings";
    findings.fault({ file }, `This file is not plain text: ${cause}. Save it as UTF-8.`);
    return undefined;
  }
  const sample = /^utf/i.test(encoding ?? "") ? null : /\S{0,20}\P{ASCII}\S{0,20}/u.exec(text);
  if (sample) {
    const message = `This file is not UTF-8 and was read as ${encoding}, which gives "${sample[0]}" here.`;
    findings.warn({ file, line: lineAt(text, sample.index) }, `${message} Save it as UTF-8.`);
  }
  return text;
}
