import type { TurnItem } from "../../../../schemas/turn.js";
import { withQuery } from "../../api/url.js";
import { useLoad } from "../../api/use-load.js";
import { readAll } from "../../api/use-pages.js";
import { href, hrefWith, navigate, usePlace } from "../../shell/location.js";
import { count, figure, percent } from "../../text/format.js";
import { Card } from "../../ui/card.js";
import { Empty } from "../../ui/empty.js";
import { Link } from "../../ui/link.js";
import { Loaded } from "../../ui/loaded.js";
import { Page } from "../../ui/page.js";
import { Segmented } from "../../ui/segmented.js";
import { Directory } from "../turns/directory.js";
import { StoredMessages } from "./stored-messages.js";
import { Timeline } from "./timeline.js";
import { TokenPlot } from "./token-plot.js";

const MOST_TURNS = 3000;

function describeTotals(turns: readonly TurnItem[], partial: boolean): string {
  const sent = turns.reduce((sum, turn) => sum + turn.inputTokens, 0);
  const reused = turns.reduce((sum, turn) => sum + turn.cache.reusedTokens, 0);
  return `${partial ? "Latest " : ""}${count(turns.length, "turn")} · ${figure(sent)} tokens · ${percent(reused, sent)} reused`;
}

function SessionView({ app, session }: { app: string; session: string }) {
  const tab = usePlace().param("tab") === "messages" ? "messages" : undefined;
  const url = withQuery("/turns", { app, session });
  const load = useLoad(url, async (signal) => {
    const { items, nextCursor } = await readAll<TurnItem>(url, signal, MOST_TURNS);
    return { turns: items.toReversed(), partial: nextCursor !== null };
  });
  const { turns = [], partial = false } = load.value ?? {};
  const subject = turns[0]?.subject;
  return (
    <Page
      eyebrow={<Link to={href("sessions", { app })}>Sessions</Link>}
      title={session}
      actions={
        subject && (
          <Link className="button small" to={href("subjects", { app, subject })}>
            Open its subject
          </Link>
        )
      }
    >
      {turns.length > 0 && (
        <Card title="Tokens by turn" aside={describeTotals(turns, partial)}>
          <TokenPlot turns={turns} />
        </Card>
      )}
      <Card
        title="Timeline"
        aside={
          <Segmented
            label="Show"
            value={tab}
            choices={[
              [undefined, "Turns"],
              ["messages", "Messages"],
            ]}
            onChange={(chosen) => navigate(hrefWith({ tab: chosen }))}
          />
        }
      >
        {tab ? (
          <StoredMessages app={app} session={session} />
        ) : (
          <Loaded load={load}>
            {() =>
              turns.length > 0 ? (
                <Timeline turns={turns} />
              ) : (
                <Empty title="No turn names this session">Check the name, or look under Messages.</Empty>
              )
            }
          </Loaded>
        )}
      </Card>
    </Page>
  );
}

export function SessionsView({ app }: { app: string }) {
  const session = usePlace().param("session");
  if (session !== undefined) return <SessionView key={session} app={app} session={session} />;
  return (
    <Page title="Sessions">
      <Directory app={app} of="session" />
    </Page>
  );
}
