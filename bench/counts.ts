// Prints how counts compare with recorded bills: node --import tsx bench/counts.ts [DATA_DIR]
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { PROVIDER_FORMATS } from "../src/core/settings.js";
import {
  accuracyOf,
  countHeldOutTexts,
  countRecordedCalls,
  countWholeCalls,
  growthErrors,
  quantile,
  type CountedCall,
} from "./recorded-calls.js";

const dataDir = process.argv[2] ?? fileURLToPath(new URL("../../shared/data/", import.meta.url));
if (!existsSync(dataDir)) {
  console.error(`There is no data set at ${dataDir}. Give its folder as the argument.`);
  process.exit(1);
}

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

function rowOf(calls: readonly CountedCall[]): Record<string, string | number> {
  const accuracy = accuracyOf(calls);
  return {
    calls: accuracy.calls,
    "median error": percent(accuracy.medianError),
    "90th percentile": percent(accuracy.error90),
    "max covers bill": accuracy.covered,
    "median max / bill": accuracy.medianMax.toFixed(2),
  };
}

console.table({
  ...Object.fromEntries(
    PROVIDER_FORMATS.map((format) => [format, rowOf(countRecordedCalls(dataDir, format))]),
  ),
  "gpt-3.5 functions": rowOf(countRecordedCalls(dataDir, "openai-chat", "openai-legacy")),
});

console.log(
  "Whole calls, with attachments, reasoning and the providers' own tools, less those with count-partial:",
);
const whole = countWholeCalls(dataDir);
console.table(
  Object.fromEntries(
    PROVIDER_FORMATS.map((format) => {
      const calls = whole.filter((call) => call.format === format);
      const seen = calls.filter(({ partial }) => !partial);
      return [format, { "count-partial": calls.length - seen.length, ...rowOf(seen) }];
    }),
  ),
);

console.log("Texts that the weights were not fitted on, against Anthropic's counter:");
const texts = countHeldOutTexts(dataDir);
const groups = [...new Set(texts.map(({ model }) => model))].flatMap((model) => {
  const all = texts.filter((text) => text.model === model);
  return [
    [model, rowOf(all)],
    [`${model}, code`, rowOf(all.filter(({ kind }) => kind === "code"))],
    [`${model}, languages`, rowOf(all.filter(({ kind }) => kind === "language"))],
    [`${model}, with 10 million speakers`, rowOf(all.filter(({ speakers = 0 }) => speakers >= 1e7))],
  ];
});
console.table(Object.fromEntries(groups));

const growth = growthErrors(dataDir);
console.log(
  `Growth from call to call in retail.json, ${growth.length} steps: median error ` +
    `${percent(quantile(growth, 0.5))}, 90th percentile ${percent(quantile(growth, 0.9))}.`,
);
console.log("These are recorded calls. No provider was called.");
