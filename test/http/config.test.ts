import { readFileSync } from "node:fs";
import t from "tap";
import { readConfig, SERVE_FLAGS } from "../../src/config.js";
import { LIMIT_FLAGS } from "../../src/config/flags.js";
import { DEFAULT_LIMITS } from "../../src/core/limits.js";

t.test(
  "serves loopback from mullion.db unless told otherwise, and takes an empty variable as unset",
  async (t) => {
    const config = readConfig({}, { MULLION_PORT: "", MULLION_ADMIN_KEY: "", MULLION_DB: "" });
    t.hasStrict(config, { host: "127.0.0.1", port: 4141, db: "mullion.db", auth: { mode: "local" } });
    t.strictSame(config.limits, DEFAULT_LIMITS);
  },
);

t.test("puts a flag over its variable, and reads units", async (t) => {
  const env = {
    MULLION_PORT: "1",
    MULLION_RETENTION: "30d",
    MULLION_CACHE_BYTES: "1gb",
    MULLION_MAX_BODY_BYTES: "200MB",
    MULLION_ADMIN_KEY: "from-a-file\n",
    MULLION_MODEL_KEY: "model-key",
  };
  t.hasStrict(readConfig({ port: "0", maxTransferMs: "5s", modelUrl: "http://localhost:11434/v1" }, env), {
    port: 0,
    retentionMs: 2_592_000_000,
    cacheBytes: 2 ** 30,
    limits: { bodyBytes: 209_715_200 },
    capacity: { transferMs: 5000, bytesInFlight: 209_715_200 },
    auth: { mode: "keys", adminKey: "from-a-file" },
    model: { url: "http://localhost:11434/v1", key: "model-key" },
  });
});

t.test("sets every limit by its variable", async (t) => {
  for (const limit of Object.keys(DEFAULT_LIMITS)) {
    t.equal(readConfig({}, { [LIMIT_FLAGS.get(limit).env]: "77" }).limits[limit], 77, limit);
  }
});

t.test("lists every fault at once", async (t) => {
  t.throws(() => readConfig({ port: "http" }, { MULLION_RETENTION: "30", MULLION_MAX_MESSAGES: "0" }), {
    name: "ConfigError",
    message: [
      '--max-messages (MULLION_MAX_MESSAGES) must be a whole number above 0, not "0".',
      '--port (MULLION_PORT) must be a whole number from 0 to 65535, not "http".',
      '--retention (MULLION_RETENTION) must be a time with its unit (s, m, h, d or w), such as 30d, not "30".',
    ].join("\n"),
  });
  t.throws(() => readConfig({ maxBytesInFlight: "1mb" }, {}), /at least --max-body-bytes/);
  t.throws(() => readConfig({ auth: "none" }, { MULLION_ADMIN_KEY: "k" }), /Remove one of them/);
});

t.test("refuses an address beyond loopback until callers are checked", async (t) => {
  for (const host of ["0.0.0.0", "::", "127.0.0.1.example"]) {
    t.throws(() => readConfig({ host }, {}), /MULLION_ADMIN_KEY.*MULLION_AUTH=none/, host);
    t.equal(readConfig({ host }, { MULLION_AUTH: "none" }).auth.mode, "none");
    t.equal(readConfig({ host }, { MULLION_ADMIN_KEY: "k" }).auth.mode, "keys");
  }
  for (const host of ["localhost", "::1", "127.0.0.2"]) t.equal(readConfig({ host }, {}).host, host);
});

t.test("has every flag and its default in the docs", async (t) => {
  const read = (page) => readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), "utf8");
  const rows = (read("deployment") + read("limits")).split("\n").filter((line) => line.startsWith("|"));
  for (const { flag, fallback = "|" } of SERVE_FLAGS) {
    const row = rows.find((line) => line.includes(`\`${flag.split(" ")[0]}\``));
    t.match(row?.replaceAll(",", ""), fallback, flag);
  }
});
