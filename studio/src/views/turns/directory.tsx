import { useState } from "react";
import type { TurnItem } from "../../../../schemas/turn.js";
import { withQuery } from "../../api/url.js";
import { usePages } from "../../api/use-pages.js";
import { href, navigate } from "../../shell/location.js";
import { figure } from "../../text/format.js";
import { Card } from "../../ui/card.js";
import { Empty } from "../../ui/empty.js";
import { TextField } from "../../ui/field.js";
import { Form } from "../../ui/form.js";
import { Loaded } from "../../ui/loaded.js";
import { More } from "../../ui/more.js";
import { TURN_COLUMNS, TurnTable } from "./turn-table.js";

/** The sessions or subjects that recent turns name, and a field to open any other. */
export function Directory({ app, of }: { app: string; of: "session" | "subject" }) {
  const [name, setName] = useState("");
  const turns = usePages<TurnItem>(withQuery("/turns", { app, limit: 500 }));
  const groups = Map.groupBy(turns.value?.filter((turn) => turn[of] !== undefined) ?? [], (turn) => turn[of]);
  const { session, subject, brief, time } = TURN_COLUMNS;
  const columns = [
    ...(of === "session" ? [session, subject] : [subject]),
    { ...brief, title: "Latest brief" },
    {
      title: "Recent turns",
      look: "number" as const,
      cell: (turn: TurnItem) => figure(groups.get(turn[of])!.length),
    },
    { ...time, title: "Last active" },
  ];
  return (
    <>
      <Form
        label={`Open a ${of}`}
        className="filters"
        onSubmit={() => navigate(href(`${of}s`, { app, [of]: name }))}
      >
        <TextField label={`Open a ${of} by name`} value={name} onChange={setName} />
        <button>Open</button>
      </Form>
      <Card title="Recently active">
        <Loaded load={turns}>
          {() =>
            groups.size === 0 ? (
              <Empty title={`No recent turn names a ${of}`}>
                Send <code>{of}</code> with a turn and it is listed here.
              </Empty>
            ) : (
              <TurnTable turns={[...groups.values()].map((group) => group[0]!)} columns={columns} />
            )
          }
        </Loaded>
        <More pages={turns} />
      </Card>
    </>
  );
}
