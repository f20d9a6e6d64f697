import type { FinalResults, Parser, Result } from "tap-parser";
import { stringify } from "yaml";

export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
  /** What a reader must see: each failure with its diagnosis, and each skip with its reason. */
  readonly notes: string[];
}

const MAX_DIAGNOSIS = 3000;

export const emptyTally = (): Tally => ({ passed: 0, failed: 0, skipped: 0, notes: [] });

export const summarize = ({ passed, failed, skipped }: Tally): string =>
  `${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`;

/**
 * Counts the tests in a run's TAP stream, and reports each file as it ends. A test is one with no tests
 * inside it; assertions are not counted. A file or a group that fails by itself, as in a crash or a time-out,
 * counts as one failed test.
 */
export function tallyFiles(run: Parser, onFile: (file: Result, tally: Tally) => void): void {
  readSubtests(run, [], (point, inside) => onFile(point, close(point, [], inside)));
}

interface Subtest {
  readonly tally: Tally;
  readonly faults: Result[];
}

/** Calls back for each point, with the subtest that it closes if there is one. */
function readSubtests(
  parser: Parser,
  path: string[],
  onPoint: (point: Result, inside?: Subtest) => void,
): void {
  let open: Subtest | undefined;
  parser.on("child", (child: Parser) => {
    const subtest: Subtest = (open = { tally: emptyTally(), faults: [] });
    const inner = parser.parent ? [...path, child.name] : path;
    readSubtests(child, inner, (point, inside) => {
      if (inside || point.skip || point.todo)
        add(subtest.tally, close(point, [...inner, point.name], inside));
      else if (!point.ok) subtest.faults.push(point);
    });
    child.on("complete", (results: FinalResults) => {
      subtest.faults.push(
        ...results.failures.filter((fault) => fault.tapError).map((fault) => fault as Result),
      );
    });
  });
  parser.on("assert", (point: Result) => {
    onPoint(point, open);
    open = undefined;
  });
}

function close(point: Result, path: string[], inside: Subtest = { tally: emptyTally(), faults: [] }): Tally {
  const { tally, faults } = inside;
  const title = path.join(" > ") || point.name;
  const excuse = point.skip || point.todo;
  const isLeaf = tally.passed + tally.failed + tally.skipped === 0;
  if (faults.length > 0 || (!point.ok && !excuse && tally.failed === 0)) {
    tally.failed++;
    tally.notes.push(`FAILED ${title}\n${diagnose(faults[0] ?? point)}`);
  } else if (isLeaf && excuse) {
    tally.skipped++;
    tally.notes.push(`skipped ${title}${excuse === true ? "" : `: ${excuse}`}`);
  } else if (isLeaf) {
    tally.passed++;
  }
  return tally;
}

export function add(total: Tally, { passed, failed, skipped, notes }: Tally): void {
  total.passed += passed;
  total.failed += failed;
  total.skipped += skipped;
  total.notes.push(...notes);
}

function diagnose({ name, diag, tapError }: Result): string {
  const { at, diff, source: _source, env: _env, args: _args, ...rest } = diag ?? {};
  const place = at?.fileName && `${at.fileName}:${at.lineNumber}`;
  const text = stringify({ message: tapError || name, at: place, diff, ...rest }, { lineWidth: 0 });
  return text.slice(0, MAX_DIAGNOSIS).trimEnd().replaceAll(/^/gm, "  ");
}
