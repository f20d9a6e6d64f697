import t from "tap";
import { measureReuse } from "../../bench/cache-reuse.js";
import { dataDir, needsData } from "../support/needs.js";

for (const [limit, share] of [
  [8000, 0.88],
  [32_000, 0.95],
]) {
  t.test(`repeats ${share * 100}% of each ${limit}-token prompt, and stays full`, needsData(), async (t) => {
    for (const history of ["stored", "nobody"]) {
      const { turns, repeated, reported, filled } = await measureReuse(dataDir, {
        limit,
        layout: "cache",
        history,
      });
      t.ok(
        turns > 300 && repeated >= share && filled >= 0.78,
        `${history}: ${repeated} repeated, ${filled} filled`,
      );
      if (history === "stored")
        t.ok(Math.abs(reported - repeated) < 0.01, "the receipts agree with the bodies");
    }
  });
}
