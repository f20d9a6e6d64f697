import { useMayWrite } from "../../shell/caller.js";
import { href, usePlace } from "../../shell/location.js";
import { shortId } from "../../text/format.js";
import { CopyButton } from "../../ui/copy-button.js";
import { Empty } from "../../ui/empty.js";
import { Link } from "../../ui/link.js";
import { Loaded } from "../../ui/loaded.js";
import { Page } from "../../ui/page.js";
import { Exchange } from "./exchange.js";
import { Inspector } from "./inspector.js";
import { Neighbours } from "./neighbours.js";
import { TurnFacts } from "./turn-facts.js";
import { useTurn } from "./use-turn.js";

export function TurnView({ app }: { app: string }) {
  const id = usePlace().param("turn");
  const load = useTurn(id);
  const turn = load.value?.turn;
  const mayWrite = useMayWrite();
  const name = `Turn ${shortId(id ?? "")}`;
  return (
    <Page
      eyebrow={<Link to={href("turns", { app })}>Turns</Link>}
      title={turn?.brief?.slice(0, 200).trim() || name}
      tabTitle={name}
      lead={turn && <TurnFacts turn={turn} />}
      actions={
        turn && (
          <>
            <Neighbours turn={turn} />
            <CopyButton label="Copy id" text={() => turn.id} />
            <Link
              className="button small"
              to={href("turns", { app: turn.app, session: turn.session, pick: id })}
            >
              Compare with…
            </Link>
            {mayWrite && (
              <>
                <Link className="button small" to={href("run", { app: turn.app, from: id })}>
                  Open in Run
                </Link>
                <Link className="button small primary" to={href("edit", { app: turn.app, turn: id })}>
                  Edit and compare
                </Link>
              </>
            )}
          </>
        )
      }
    >
      {id ? (
        <Loaded load={load}>
          {(loaded) => (
            <>
              <Exchange turn={loaded.turn} />
              <Inspector loaded={loaded} />
            </>
          )}
        </Loaded>
      ) : (
        <Empty title="No turn is named">Choose one under Turns.</Empty>
      )}
    </Page>
  );
}
