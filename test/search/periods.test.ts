import t from "tap";
import { periodsIn } from "../../src/search/periods.js";

const WEDNESDAY = Date.parse("2026-03-04T15:00:00Z");
const day = (time) => new Date(time).toISOString().slice(0, 10);

const PERIODS = {
  "What did I buy in May?": "2025-05-01 2025-06-01",
  "in February": "2026-02-01 2026-03-01",
  "on 8 May, 2023": "2023-05-08 2023-05-09",
  "the 1st of Sept. 2023": "2023-09-01 2023-09-02",
  "on May 8th 2023": "2023-05-08 2023-05-09",
  "December 2024": "2024-12-01 2025-01-01",
  "2024-02-29": "2024-02-29 2024-03-01",
  "during 2021": "2021-01-01 2022-01-01",
  Yesterday: "2026-03-03 2026-03-04",
  "the day before yesterday": "2026-03-02 2026-03-03",
  "last week": "2026-02-23 2026-03-02",
  "last month": "2026-02-01 2026-03-01",
  "this year": "2026-01-01 2027-01-01",
  "three weeks ago": "2026-02-09 2026-02-16",
  "a year ago": "2025-01-01 2026-01-01",
  "in the last 10 days": "2026-02-22 2026-03-05",
  "last Wednesday": "2026-02-25 2026-02-26",
  "last weekend": "2026-02-28 2026-03-02",
  "the last week of August 2023": "2023-08-01 2023-09-01",
  "May I march in with 2000 marbles today?": undefined,
  "order 2023-77 from Marjorie": undefined,
};

t.test("reads the period that a text names", async (t) => {
  for (const [text, expected] of Object.entries(PERIODS)) {
    const [period] = periodsIn(text, WEDNESDAY).periods;
    t.equal(period && `${day(period.from)} ${day(period.to)}`, expected, text);
  }
});
