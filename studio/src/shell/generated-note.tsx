import type { Page } from "../../../schemas/common.js";
import { withQuery } from "../api/url.js";
import { useGet } from "../api/use-load.js";

/** On every page of an app that `mullion demo` filled, so that no figure of it is taken for a measurement. */
export function GeneratedNote({ app }: { app: string }) {
  const tagged = useGet<Page<unknown>>(withQuery("/turns", { app, tag: "generated:mullion-demo", limit: 1 }));
  if (!tagged.value?.items.length) return null;
  return (
    <p className="note warn generated-note">
      This is a demo. Its conversations, usage and feedback are generated, and no model was called.
    </p>
  );
}
