import type { Pages } from "../api/use-pages.js";
import { ProblemNote } from "./problem-note.js";

export function More({ pages }: { pages: Pages<unknown> }) {
  if (!pages.more) return null;
  return (
    <div className="more">
      <ProblemNote problem={pages.moreAction.problem} />
      <button type="button" onClick={pages.more} aria-busy={pages.moreAction.busy}>
        Load more
      </button>
    </div>
  );
}
