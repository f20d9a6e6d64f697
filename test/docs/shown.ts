/**
 * Whether `shown` is an honest shortening of `actual`: it may leave out an object's members and a list's items,
 * and `…` in a string stands for any text. An empty list means an empty list.
 */
export function isShortened(shown, actual) {
  if (typeof shown === "string") {
    const parts = shown.split(/ ?… ?/).map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
    return typeof actual === "string" && new RegExp(`^${parts.join(".*")}$`, "s").test(actual);
  }
  if (shown === null || typeof shown !== "object") return shown === actual;
  if (!Array.isArray(shown))
    return Object.entries(shown).every(([key, member]) => isShortened(member, actual?.[key]));
  if (!Array.isArray(actual)) return false;
  if (shown.length === 0) return actual.length === 0;
  let next = 0;
  for (const item of actual) if (next < shown.length && isShortened(shown[next], item)) next++;
  return next === shown.length;
}
