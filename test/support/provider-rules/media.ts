/** Every value at any depth that `holds`. */
export function findAll(value, holds) {
  if (typeof value !== "object" || value === null) return [];
  return [
    ...(holds(value) ? [value] : []),
    ...Object.values(value).flatMap((inner) => findAll(inner, holds)),
  ];
}

/** The longer side of a PNG, or 0. */
function sideOf(base64 = "") {
  const header = Buffer.from(base64.slice(0, 32), "base64");
  const isPng = header.toString("latin1", 12, 16) === "IHDR";
  return isPng ? Math.max(header.readUInt32BE(16), header.readUInt32BE(20)) : 0;
}

/** `images` are their base64, or undefined where the provider fetches them. */
export function checkImages(
  images,
  { most, base64Length = Infinity, side = Infinity, isClaude = false },
  need,
) {
  need(images.length <= most, "too many images");
  const allowed = isClaude && images.length > 20 ? 2000 : side;
  for (const data of images) {
    need(sideOf(data) <= allowed, "an image has too many pixels");
    need((data ?? "").length <= base64Length, "an image has too many bytes");
  }
}

export function checkBytes(body, most, need) {
  need(Buffer.byteLength(JSON.stringify(body)) <= most, "the body has too many bytes");
}
