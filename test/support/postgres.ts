import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import pg from "pg";
import { needs } from "./needs.ts";

const DEBIAN = "/usr/lib/postgresql";
const releases = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
const bin = [
  ...releases.map((release) => join(DEBIAN, release, "bin")),
  ...(process.env.PATH ?? "").split(delimiter),
].find((folder) => existsSync(join(folder, "initdb")) && existsSync(join(folder, "postgres")));

export const needsPostgres = () => needs(bin, "PostgreSQL's server (apt install postgresql)");

/** Runs one of PostgreSQL's programs, such as pg_dump. */
export const runPostgresTool = (name, args, options = {}) =>
  promisify(execFile)(join(bin, name), args, options);

/** PostgreSQL will not run as root. */
function serverAccount() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

async function freePort() {
  const probe = createServer();
  await new Promise((resolve) => probe.listen(0, "127.0.0.1", resolve));
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

/**
 * Starts a throwaway server: `{url, port, createDatabase, stop, start, restart, close}`. `stop("immediate")`
 * is a crash. Call `close` at the end; it also runs when the process exits.
 */
export async function startPostgres() {
  const account = serverAccount();
  const folder = mkdtempSync(join(tmpdir(), "mullion-postgres-"));
  if (account.uid) chownSync(folder, account.uid, account.gid);
  const data = join(folder, "data");
  const options = { ...account, cwd: folder };
  const port = await freePort();
  const urlOf = (database) => `postgres://postgres@127.0.0.1:${port}/${database}`;

  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''`;
  const start = () =>
    runPostgresTool(
      "pg_ctl",
      ["start", "-w", "-D", data, "-l", join(folder, "log"), "-o", settings],
      options,
    );
  const stopArgs = (mode) => ["stop", "-w", "-D", data, "-m", mode];
  const stop = (mode = "fast") => runPostgresTool("pg_ctl", stopArgs(mode), options);
  function close() {
    process.off("exit", close);
    if (existsSync(join(data, "postmaster.pid")))
      execFileSync(join(bin, "pg_ctl"), stopArgs("immediate"), options);
    rmSync(folder, { recursive: true, force: true });
  }

  process.on("exit", close);
  await runPostgresTool(
    "initdb",
    ["-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"],
    options,
  );
  await start();

  let databases = 0;
  return {
    url: urlOf("postgres"),
    port,
    log: join(folder, "log"),
    data,
    account,
    start,
    stop,
    close,
    async restart(mode = "fast") {
      await stop(mode);
      await start();
    },
    /** The URL of a new, empty database. */
    async createDatabase(clauses = "") {
      const name = `test_${++databases}`;
      await runSql(urlOf("postgres"), `create database ${name} ${clauses}`);
      return urlOf(name);
    },
  };
}

const pgbouncer = ["/usr/sbin", ...(process.env.PATH ?? "").split(delimiter)]
  .map((folder) => join(folder, "pgbouncer"))
  .find(existsSync);

export const needsPooler = () => needs(bin && pgbouncer, "PostgreSQL and PgBouncer (apt install pgbouncer)");

/** Starts PgBouncer in transaction mode before a server, until the test ends, and answers its URL. */
export async function startPooler(t, server, connections) {
  const port = await freePort();
  const file = join(server.data, "pgbouncer.ini");
  const settings = {
    listen_addr: "127.0.0.1",
    listen_port: port,
    unix_socket_dir: "",
    auth_type: "any",
    pool_mode: "transaction",
    default_pool_size: connections,
  };
  const lines = Object.entries(settings).map(([name, value]) => `${name} = ${value}`);
  writeFileSync(
    file,
    [
      "[databases]",
      `postgres = host=127.0.0.1 port=${server.port} user=postgres`,
      "[pgbouncer]",
      ...lines,
    ].join("\n"),
  );
  const child = spawn(pgbouncer, [file], { ...server.account, stdio: ["ignore", "ignore", "pipe"] });
  t.teardown(() => void child.kill("SIGKILL"));
  const log = createInterface(child.stderr);
  await Promise.race([
    new Promise((resolve) => log.on("line", (line) => line.includes("process up") && resolve())),
    once(child, "exit").then(([code]) => Promise.reject(new Error(`PgBouncer exited with ${code}.`))),
  ]);
  return server.url.replace(`:${server.port}`, `:${port}`);
}

/** The rows of one statement, on a connection of its own. */
export async function runSql(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}
