import { statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { closedLoop, type Job } from "../measure/load.js";
import { atMost, type Findings } from "../report/findings.js";
import { startMullion } from "../servers/start.js";
import { textsOf } from "../workload/chat.js";
import { LARGE, newBrief, SMALL } from "../workload/conversations.js";
import { storeSessions } from "../workload/set-up.js";
import { finishedTurns, PAYLOADS, type Shape, turnFields, turnSender } from "../workload/turns.js";
import { repliesOf } from "./contenders.js";
import type { Part } from "./part.js";

const MOST_KB = 4;

/** How much the SQLite file grows with each recorded turn. */
export const disk: Part = async ({ folder, quick }) => {
  const turns = quick ? 40 : 500;
  const file = join(folder, "mullion.db");
  const server = await startMullion(folder, file);
  const findings: Findings = { tables: [], targets: [] };

  async function measure(shape: Shape, grows: boolean) {
    const sessions = await storeSessions([server], 1, shape.size.messages);
    const stored = checkpointedBytes(file);
    await repliesOf(server, shape, sessions);
    const before = checkpointedBytes(file);

    let textBytes = 0;
    const noteText = (text: string) => ((textBytes += Buffer.byteLength(text)), text);
    const open = turnSender(turnFields(shape, sessions[0]));
    const job: Job = grows
      ? finishedTurns(shape, sessions, (exchange) => exchange.flatMap(textsOf).forEach(noteText))
      : (connection) => open(connection, noteText(newBrief()));
    await closedLoop(server, job, { until: { jobs: turns } });

    const [growth, text] = [(checkpointedBytes(file) - before) / turns / 1000, textBytes / turns / 1000];
    const name = `${shape.size.name}, ${shape.payload}, ${grows ? "opened and finished" : "opened only"}`;
    findings.targets.push(atMost(MOST_KB, `kB a turn beyond its new text, ${name}`, growth - text));
    return {
      name,
      "kB a turn": growth,
      "new text": text,
      "beyond it": growth - text,
      "first turn kB": (before - stored) / 1000,
    };
  }

  const rows = [];
  for (const size of [SMALL, LARGE]) {
    for (const payload of PAYLOADS) {
      for (const grows of [false, true]) rows.push(await measure({ size, payload }, grows));
    }
  }
  const notes = [
    "The first turn on an imported session stores the rendered form of its window. It is not in the average.",
  ];
  findings.tables.push({
    title: `Disk: growth of the file over ${turns} turns of one stored session`,
    rows,
    notes,
  });
  return findings;
};

/** The file's size once the write-ahead log has been folded into it. */
function checkpointedBytes(file: string): number {
  const db = new Sqlite(file);
  try {
    const [result] = db.pragma("wal_checkpoint(truncate)") as { busy: number }[];
    if (result?.busy !== 0) throw new Error("The store was busy, so its log could not be folded in.");
    return statSync(file).size;
  } finally {
    db.close();
  }
}
