const ROWS_A_PART = 512;
const BYTES_A_PART = 256 * 1024;

/** Cuts rows into lists that each take a few milliseconds to bind and write. No list is empty. */
export function partsOf<Row>(rows: readonly Row[], bytesOf: (row: Row) => number): Row[][] {
  const parts: Row[][] = [];
  let part: Row[] | undefined;
  let bytes = 0;
  for (const row of rows) {
    const size = bytesOf(row);
    if (!part || part.length === ROWS_A_PART || bytes + size > BYTES_A_PART) {
      parts.push((part = []));
      bytes = 0;
    }
    part.push(row);
    bytes += size;
  }
  return parts;
}
