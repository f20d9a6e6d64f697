import type { Caller } from "../../../schemas/keys.js";
import { forgetKey, useKey } from "../api/key.js";
import { Link } from "../ui/link.js";
import { destinationsFor } from "./destinations.js";
import { href, navigate, usePlace } from "./location.js";
import { Logo } from "./logo.js";
import { Shortcuts } from "./shortcuts.js";
import { ThemeButton } from "./theme-button.js";

export function TopBar({
  app,
  apps,
  caller,
}: {
  app: string | undefined;
  apps: readonly string[];
  caller: Caller;
}) {
  const { view } = usePlace();
  const { key } = useKey();
  const destinations = destinationsFor(caller);
  const current = destinations.find(
    (destination) => destination.view === view || destination.below?.includes(view),
  );
  return (
    <header className="top-bar">
      <a className="skip button" href="#main">
        Skip to content
      </a>
      <Logo />
      {app !== undefined && (
        <select
          aria-label="App"
          value={app}
          onChange={(event) => navigate(href(current?.view ?? "overview", { app: event.target.value }))}
        >
          {[...new Set([...apps, app])].map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      )}
      <nav aria-label="Views">
        {destinations.map((destination) => (
          <Link
            key={destination.view}
            to={href(destination.view, { app })}
            aria-current={destination === current ? "page" : undefined}
          >
            {destination.title}
          </Link>
        ))}
      </nav>
      <div className="row push">
        <a className="button small quiet" href="/docs">
          API
        </a>
        <Shortcuts app={app} caller={caller} />
        <ThemeButton />
        {key !== undefined && (
          <button type="button" className="small quiet" onClick={forgetKey}>
            Forget {caller.role} key
          </button>
        )}
      </div>
    </header>
  );
}
