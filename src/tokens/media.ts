import { isUtf8 } from "node:buffer";
import { imageSize, type Size } from "../base/image-size.js";
import type { Attachment, Count } from "../core/message.js";
import { pdfPages } from "./pdf-pages.js";

/** How a family bills an image, as its provider documents it. */
export type ImageRule =
  | { readonly by: "tiles"; readonly base: number; readonly tile: number }
  | { readonly by: "patches"; readonly side: number; readonly most: number; readonly each: number }
  | { readonly by: "crops"; readonly each: number }
  | { readonly by: "image"; readonly each: number };

export interface MediaPrices {
  readonly image: ImageRule;
  /** One page of a document: its text and a picture of it. */
  readonly page: number;
}

// What is assumed where the bytes are elsewhere or cannot be read: a photo from a phone, a short document.
const UNSEEN_IMAGE: Size = { width: 4032, height: 3024 };
const UNSEEN_PAGES = 5;

const BYTES_IN_A_PAGE = 20_000;
// 32 tokens a second of 64 kbit/s audio, and about the same for the bytes of low-grade video.
const BYTES_IN_A_RECORDED_TOKEN = 250;

/** Goes by the bytes before the labels, since formats keep different labels. */
export function priceMedia(attachment: Attachment, prices: MediaPrices, countText: Count): number {
  const { mediaType, data } = inlineBytesOf(attachment);
  const size = imageSize(data);
  if (size || attachment.kind === "image" || mediaType.startsWith("image/")) {
    return priceImage(size ?? UNSEEN_IMAGE, prices.image, attachment.detail);
  }
  if (data === "") return UNSEEN_PAGES * prices.page;

  const bytes = Buffer.from(data, "base64");
  if (/^(audio|video)\//.test(mediaType)) return Math.ceil(bytes.length / BYTES_IN_A_RECORDED_TOKEN);
  const isPdf = bytes.subarray(0, 1024).includes("%PDF-");
  if (!isPdf && isUtf8(bytes)) return countText(bytes.toString());
  return ((isPdf && pdfPages(bytes)) || Math.ceil(bytes.length / BYTES_IN_A_PAGE)) * prices.page;
}

function inlineBytesOf({ mediaType = "", data, url = "" }: Attachment): { mediaType: string; data: string } {
  const header = data === undefined ? /^data:([^,]{0,200});base64,/i.exec(url) : null;
  if (!header) return { mediaType: mediaType.toLowerCase(), data: data ?? "" };
  return { mediaType: (header[1] || mediaType).toLowerCase(), data: url.slice(header[0].length) };
}

function priceImage({ width, height }: Size, rule: ImageRule, detail: string | undefined): number {
  const squares = (side: number): number => Math.ceil(width / side) * Math.ceil(height / side);
  const [short, long] = [Math.min(width, height), Math.max(width, height)];
  switch (rule.by) {
    case "tiles": {
      // Shrunk to fit 2,048 pixels, then to a short side of 768, and cut into tiles of 512.
      const shrink = Math.max(1, long / 2048, short / 768);
      return rule.base + (detail === "low" ? 0 : rule.tile * squares(512 * shrink));
    }
    case "patches":
      return Math.ceil(Math.min(squares(rule.side), rule.most) * rule.each);
    case "crops": {
      // Shrunk to fit 3,072 pixels, and cut into crops of two thirds of the short side, from 256 to 768.
      const shrink = Math.max(1, long / 3072);
      const side = Math.min(Math.max(short / shrink / 1.5, 256), 768);
      return rule.each * (long <= 384 ? 1 : squares(side * shrink));
    }
    case "image":
      return rule.each;
  }
}
