import { useState } from "react";
import type { ReplayItem } from "../../../../schemas/replay.js";
import { href } from "../../shell/location.js";
import { count, figure, shortId, signed } from "../../text/format.js";
import { Card } from "../../ui/card.js";
import { Delta, Stat } from "../../ui/figures.js";
import { Link } from "../../ui/link.js";
import { type Column, Table } from "../../ui/table.js";
import { type PartTally, tallyParts, worstFirst } from "./tally.js";

const ROWS_AT_A_TIME = 20;

const PART_COLUMNS: Column<PartTally>[] = [
  {
    title: "Part",
    look: "wide",
    cell: ({ id, kind }) => (
      <span className="row" data-kind={kind}>
        <span className="swatch" />
        <code>{id}</code>
      </span>
    ),
  },
  { title: "Turns", look: "number", cell: ({ turns }) => figure(turns) },
  {
    title: "Newly cut in",
    look: "number",
    cell: ({ newlyCut }) =>
      newlyCut > 0 ? <span className="badge warn">{count(newlyCut, "turn")}</span> : "–",
  },
  {
    title: "Tokens a turn",
    look: "number",
    cell: ({ range }) => (range ? [...new Set(range)].map(signed).join(" to ") : "–"),
  },
];

function Effect({ item: { refusal, newlyCut, sections } }: { item: ReplayItem }) {
  if (refusal)
    return (
      <span title={refusal.detail}>
        <span className="badge bad">{refusal.defect}</span> {refusal.detail}
      </span>
    );
  if (newlyCut.length > 0)
    return (
      <>
        <span className="badge warn">newly cut</span> <code>{newlyCut.join(", ")}</code>
      </>
    );
  return <code className="muted">{sections.map(({ id }) => id).join(", ")}</code>;
}

export function ReplayTotals({ items }: { items: readonly ReplayItem[] }) {
  const having = (outcome: string): string => figure(items.filter((item) => item.outcome === outcome).length);
  const assembled = items.filter((item) => item.outcome !== "refused");
  const before = assembled.reduce((sum, item) => sum + item.beforeTokens, 0);
  const growth = assembled.reduce((sum, item) => sum + (item.tokenDelta ?? 0), 0);
  return (
    <dl className="stats">
      <Stat label="Replayed">{figure(items.length)}</Stat>
      <Stat label="Unchanged">{having("unchanged")}</Stat>
      <Stat label="Changed">{having("changed")}</Stat>
      <Stat label="Newly cut">{figure(items.filter((item) => item.newlyCut.length > 0).length)}</Stat>
      <Stat label="Refused">{having("refused")}</Stat>
      <Stat label="Input tokens" note={before > 0 && `${signed(Math.round((growth / before) * 1000) / 10)}%`}>
        {signed(growth)}
      </Stat>
    </dl>
  );
}

export function ReplayDetails({
  app,
  version,
  items,
}: {
  app: string;
  version: string;
  items: readonly ReplayItem[];
}) {
  const [rows, setRows] = useState(ROWS_AT_A_TIME);
  const parts = tallyParts(items);
  const turns = worstFirst(items);
  const columns: Column<ReplayItem>[] = [
    {
      title: "Turn",
      cell: ({ id }) => (
        <Link className="mono" to={href("edit", { app, turn: id, version })}>
          {shortId(id)}
        </Link>
      ),
    },
    { title: "Agent", cell: ({ agent }) => agent },
    { title: "Effect", look: "wide", cell: (item) => <Effect item={item} /> },
    {
      title: "Tokens",
      look: "number",
      cell: ({ beforeTokens, tokenDelta }) => (
        <>
          <span className="muted">{figure(beforeTokens)}</span>{" "}
          {tokenDelta !== undefined && <Delta tokens={tokenDelta} />}
        </>
      ),
    },
  ];
  return (
    <>
      {parts.length > 0 && (
        <Card title="What changes">
          <Table label="Parts that change" rows={parts} columns={PART_COLUMNS} keyOf={({ id }) => id} />
        </Card>
      )}
      {turns.length > 0 && (
        <Card title="Turns that differ" aside="Refusals first, then new cuts, then growth">
          <Table
            label="Turns that differ"
            rows={turns.slice(0, rows)}
            columns={columns}
            keyOf={({ id }) => id}
          />
          {turns.length > rows && (
            <div className="more">
              <button type="button" onClick={() => setRows(rows * 3)}>
                Show more
              </button>
            </div>
          )}
        </Card>
      )}
    </>
  );
}
