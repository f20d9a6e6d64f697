import { type ComponentType, useEffect, useRef } from "react";
import type { AppItem } from "../../../schemas/app.js";
import type { Caller } from "../../../schemas/keys.js";
import { useLoad } from "../api/use-load.js";
import { readAll } from "../api/use-pages.js";
import { Empty } from "../ui/empty.js";
import { Link } from "../ui/link.js";
import { Loaded } from "../ui/loaded.js";
import { CompareView } from "../views/compare/compare-view.js";
import { EditView } from "../views/edit/edit-view.js";
import { OverviewView } from "../views/overview/overview-view.js";
import { ReleasesView } from "../views/releases/releases-view.js";
import { RunView } from "../views/run/run-view.js";
import { SessionsView } from "../views/sessions/sessions-view.js";
import { SubjectsView } from "../views/subjects/subjects-view.js";
import { TurnView } from "../views/turn/turn-view.js";
import { TurnsView } from "../views/turns/turns-view.js";
import { Boundary } from "./boundary.js";
import { GeneratedNote } from "./generated-note.js";
import { href, usePlace, type View } from "./location.js";
import { TopBar } from "./top-bar.js";

const VIEWS: Record<View, ComponentType<{ app: string }>> = {
  overview: OverviewView,
  run: RunView,
  turns: TurnsView,
  turn: TurnView,
  edit: EditView,
  compare: CompareView,
  sessions: SessionsView,
  subjects: SubjectsView,
  releases: ReleasesView,
};

function Content({ view, app, apps }: { view: string; app: string | undefined; apps: readonly string[] }) {
  if (!Object.hasOwn(VIEWS, view)) {
    return (
      <Empty title="There is no such page">
        Check the address, or go to <Link to={href("turns", { app })}>Turns</Link>.
      </Empty>
    );
  }
  if (app === undefined) {
    return (
      <Empty title="No app is registered yet">
        Make one with <code>mullion init DIR</code> and serve it with <code>mullion serve DIR</code>, or send
        a definition to <code>PUT /apps/default</code>. Then reload this page. To look round first, run{" "}
        <code>mullion demo</code>.
      </Empty>
    );
  }
  if (!apps.includes(app))
    return <Empty title={`There is no app named “${app}”`}>Choose one at the top of the page.</Empty>;
  const Shown = VIEWS[view as View];
  return (
    <>
      <GeneratedNote app={app} />
      <Shown key={app} app={app} />
    </>
  );
}

export function Workbench({ caller }: { caller: Caller }) {
  const { view, param, search } = usePlace();
  const apps = useLoad("apps", async (signal) =>
    caller.app === undefined
      ? (await readAll<AppItem>("/apps", signal)).items.map((item) => item.app)
      : [caller.app],
  );
  const app = param("app") ?? apps.value?.find((name) => name === "default") ?? apps.value?.[0];

  // The link that led here may be gone, and the keyboard's place with it.
  const main = useRef<HTMLElement>(null);
  const shown = useRef(view);
  useEffect(() => {
    if (shown.current !== view) main.current?.focus({ preventScroll: true });
    shown.current = view;
  }, [view]);

  return (
    <>
      <TopBar app={app} apps={apps.value ?? []} caller={caller} />
      <main id="main" ref={main} tabIndex={-1}>
        <Boundary place={view + search}>
          <Loaded load={apps}>{(names) => <Content view={view} app={app} apps={names} />}</Loaded>
        </Boundary>
      </main>
    </>
  );
}
