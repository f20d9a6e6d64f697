import type { App, VersionItem } from "../../../../schemas/app.js";
import { path, withQuery } from "../../api/url.js";
import { useGet } from "../../api/use-load.js";
import { usePages } from "../../api/use-pages.js";
import { usePlace } from "../../shell/location.js";
import { shortVersion } from "../../text/format.js";
import { pretty } from "../../text/json.js";
import { Card } from "../../ui/card.js";
import { CopyButton } from "../../ui/copy-button.js";
import { Loaded } from "../../ui/loaded.js";
import { LongText } from "../../ui/long-text.js";
import { More } from "../../ui/more.js";
import { Page } from "../../ui/page.js";
import { Warnings } from "../../window/warnings.js";
import { Review } from "./review.js";
import { VersionList } from "./version-list.js";

function Version({
  shown,
  liveSince,
  reload,
}: {
  shown: App;
  liveSince: string | undefined;
  reload: () => void;
}) {
  const { version, labels, createdAt, warnings } = shown;
  const json = pretty(shown.definition);
  return (
    <div className="stack">
      {labels.live === version ? (
        <p className="note good" role="status">
          Version {shortVersion(version)} is live. Choose another to see what it would change.
        </p>
      ) : (
        <Review
          key={version}
          shown={shown}
          older={liveSince !== undefined && createdAt < liveSince}
          reload={reload}
        />
      )}
      <Warnings warnings={warnings} />
      <Card title="Definition" aside={<CopyButton label="Copy JSON" text={() => json} />}>
        <div className="padded">
          <LongText text={json} lines={24} />
        </div>
      </Card>
    </div>
  );
}

export function ReleasesView({ app }: { app: string }) {
  const shown = useGet<App>(withQuery(path`/apps/${app}`, { version: usePlace().param("version") }));
  const versions = usePages<VersionItem>(path`/apps/${app}/versions`);
  const liveSince = versions.value?.find(({ labels }) => labels.includes("live"))?.createdAt;

  function reload(): void {
    shown.reload();
    versions.reload();
  }

  return (
    <Page title="Releases">
      <div className="with-side">
        <Card title="Versions">
          <Loaded load={versions}>
            {(items) => <VersionList app={app} versions={items} chosen={shown.value?.version} />}
          </Loaded>
          <More pages={versions} />
        </Card>
        <Loaded load={shown}>
          {(value) => <Version shown={value} liveSince={liveSince} reload={reload} />}
        </Loaded>
      </div>
    </Page>
  );
}
