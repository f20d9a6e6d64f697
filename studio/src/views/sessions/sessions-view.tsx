import type { Session, SessionItem } from "../../../../schemas/session.js";
import type { TurnItem } from "../../../../schemas/turn.js";
import { path, withQuery } from "../../api/url.js";
import { useGet, useLoad } from "../../api/use-load.js";
import { readAll } from "../../api/use-pages.js";
import { href, hrefWith, navigate, usePlace } from "../../shell/location.js";
import { count, figure, percent } from "../../text/format.js";
import { Card } from "../../ui/card.js";
import { Empty } from "../../ui/empty.js";
import { Link } from "../../ui/link.js";
import { ListCard } from "../../ui/list-card.js";
import { Loaded } from "../../ui/loaded.js";
import { LongText } from "../../ui/long-text.js";
import { Page } from "../../ui/page.js";
import { Search } from "../../ui/search.js";
import { Segmented } from "../../ui/segmented.js";
import { TokenPlot } from "../../window/token-plot.js";
import { SessionTable } from "./session-table.js";
import { StoredMessages } from "./stored-messages.js";
import { Timeline } from "./timeline.js";

const MOST_TURNS = 3000;

function describeTotals(turns: readonly TurnItem[], partial: boolean): string {
  const sent = turns.reduce((sum, turn) => sum + turn.inputTokens, 0);
  const reused = turns.reduce((sum, turn) => sum + turn.cache.reusedTokens, 0);
  return `${partial ? "Latest " : ""}${count(turns.length, "turn")} · ${figure(sent)} tokens · ${percent(reused, sent)} reused`;
}

function TurnsPlot({ turns }: { turns: readonly TurnItem[] }) {
  const rows = turns.map((turn, index) => ({
    ...turn,
    number: index + 1,
    dropsMore: turn.losses.droppedMessages > (turns[index - 1]?.history.dropped ?? 0),
  }));
  return (
    <TokenPlot
      label={`Input tokens and cache reuse over ${turns.length} turns`}
      rows={rows}
      nameOf={({ number }) => `Turn ${number}`}
      marks={[{ name: "History dropped", colour: "var(--bad)", at: ({ dropsMore }) => dropsMore }]}
      onPick={({ app, id }) => navigate(href("turn", { app, turn: id }))}
    />
  );
}

function SessionView({ app, session }: { app: string; session: string }) {
  const tab = usePlace().param("tab") === "messages" ? "messages" : undefined;
  const url = withQuery("/turns", { app, session });
  const load = useLoad(url, async (signal) => {
    const { items, nextCursor } = await readAll<TurnItem>(url, signal, MOST_TURNS);
    return { turns: items.toReversed(), partial: nextCursor !== null };
  });
  const { turns = [], partial = false } = load.value ?? {};
  const stored = useGet<Session>(path`/apps/${app}/sessions/${session}`);
  const { title, summary, subject = turns[0]?.subject } = stored.value ?? {};
  return (
    <Page
      eyebrow={<Link to={href("sessions", { app })}>Sessions</Link>}
      title={title?.trim() || session}
      tabTitle="Session"
      lead={title && session}
      actions={
        subject && (
          <Link className="button small" to={href("subjects", { app, subject })}>
            Open its subject
          </Link>
        )
      }
    >
      {summary && (
        <Card title="Summary" aside={`Through message ${figure(summary.throughSeq)}`}>
          <div className="padded">
            <LongText text={summary.text} />
          </div>
        </Card>
      )}
      {turns.length > 0 && (
        <Card title="Tokens at each turn’s opening" aside={describeTotals(turns, partial)}>
          <TurnsPlot turns={turns} />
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
          <StoredMessages stored={stored} />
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
  const { param } = usePlace();
  const [session, q] = [param("session"), param("q")];
  if (session !== undefined) return <SessionView key={session} app={app} session={session} />;
  return (
    <Page title="Sessions">
      <Search placeholder="Part of a title, a name or a subject" />
      <ListCard<SessionItem>
        title="Latest activity first"
        url={withQuery(path`/apps/${app}/sessions`, { q })}
        empty={
          <Empty title={q ? "No session matches" : "No sessions yet"}>
            A session is listed once a turn or a message names it.
          </Empty>
        }
      >
        {(sessions) => <SessionTable app={app} sessions={sessions} />}
      </ListCard>
    </Page>
  );
}
