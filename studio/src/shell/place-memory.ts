// What Back needs to show a view as it was left. It is kept with the entry in the history, and is only figures.

export const recall = (name: string): number | undefined =>
  (history.state as Record<string, number> | null)?.[name];

export function remember(name: string, value: number): void {
  history.replaceState({ ...history.state, [name]: value }, "");
}

let restoring: ResizeObserver | undefined;

export const stopRestoringScroll = (): void => restoring?.disconnect();

/** A view loads in parts, so the position is set again each time that it grows, until the person acts. */
function restoreScroll(): void {
  const top = recall("scroll") ?? 0;
  stopRestoringScroll();
  restoring = new ResizeObserver(() => scrollTo(0, top));
  restoring.observe(document.body);
}

export function keepScrollPositions(): void {
  history.scrollRestoration = "manual";
  if (recall("scroll")) restoreScroll();
  addEventListener("popstate", (event) => event.isTrusted && restoreScroll());
  addEventListener("scrollend", () => remember("scroll", scrollY));
  for (const act of ["wheel", "pointerdown", "keydown"]) addEventListener(act, stopRestoringScroll);
}
