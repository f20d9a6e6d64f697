import { diffWordsWithSpace } from "diff";
import type { App } from "../../../../schemas/app.js";
import type { Edit } from "../../../../schemas/diff.js";
import { path, withQuery } from "../../api/url.js";
import { useGet } from "../../api/use-load.js";
import { isObject, member, pointer, pretty } from "../../text/json.js";
import { Card } from "../../ui/card.js";
import { Loaded } from "../../ui/loaded.js";
import { ChangeRow } from "../compare/change-row.js";

const MOST_EDITS = 1000;

interface Difference {
  readonly at: string;
  readonly before: unknown;
  readonly after: unknown;
}

function differences(before: unknown, after: unknown, at = ""): Difference[] {
  if (pretty(before) === pretty(after)) return [];
  if (!isObject(before) || !isObject(after)) return [{ at, before, after }];
  const names = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...names].flatMap((name) =>
    differences(member(before, name), member(after, name), at + pointer([name])),
  );
}

function editsOf({ before, after }: Difference): Edit[] {
  const [old = "", text = ""] = [before, after].map((value) =>
    typeof value === "string" ? value : pretty(value),
  );
  const runs = diffWordsWithSpace(old, text, { maxEditLength: MOST_EDITS });
  return (
    runs?.map(({ added, removed, value }) => ({
      op: added ? "add" : removed ? "remove" : "keep",
      text: value,
    })) ?? [
      { op: "remove", text: old },
      { op: "add", text },
    ]
  );
}

/** How the definition of the version `to` differs from that of `from`. */
export function DefinitionChanges({
  title,
  app,
  from,
  to,
}: {
  title: string;
  app: string;
  from: string;
  to: string;
}) {
  const before = useGet<App>(withQuery(path`/apps/${app}`, { version: from }));
  const after = useGet<App>(withQuery(path`/apps/${app}`, { version: to }));
  const rows = (old: App, now: App) =>
    differences(old.definition, now.definition).map((difference) => (
      <ChangeRow
        key={difference.at}
        id={difference.at}
        kind="instructions"
        change={
          difference.before === undefined ? "added" : difference.after === undefined ? "removed" : "changed"
        }
        edits={editsOf(difference)}
      />
    ));
  return (
    <Card title={title}>
      <Loaded load={before}>
        {(old) => <Loaded load={after}>{(now) => <ol className="divided">{rows(old, now)}</ol>}</Loaded>}
      </Loaded>
    </Card>
  );
}
