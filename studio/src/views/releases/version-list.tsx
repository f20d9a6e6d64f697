import type { VersionItem } from "../../../../schemas/app.js";
import { href } from "../../shell/location.js";
import { shortVersion } from "../../text/format.js";
import { Time } from "../../ui/figures.js";
import { Link } from "../../ui/link.js";
import "./version-list.css";

export function VersionList({
  app,
  versions,
  chosen,
}: {
  app: string;
  versions: readonly VersionItem[];
  chosen: string | undefined;
}) {
  return (
    <ul className="versions">
      {versions.map(({ version, labels, createdAt }) => (
        <li key={version}>
          <Link
            className="row"
            to={href("releases", { app, version })}
            title={version}
            aria-current={version === chosen ? "true" : undefined}
          >
            <code>{shortVersion(version)}</code>
            {labels.map((label) => (
              <span key={label} className={label === "live" ? "badge good" : "badge"}>
                {label}
              </span>
            ))}
            <span className="push hint">
              <Time at={createdAt} />
            </span>
          </Link>
        </li>
      ))}
    </ul>
  );
}
