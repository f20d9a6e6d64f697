// Loaded into the server with --import. It answers each message with what the process has used so far.
import { existsSync, readFileSync } from "node:fs";

const SCHEDULER = "/proc/thread-self/schedstat";

// Where Linux tells it, only time on a processor counts, so a busy machine does not pass for a stall.
const threadMs = existsSync(SCHEDULER)
  ? () => Number.parseInt(readFileSync(SCHEDULER, "latin1"), 10) / 1e6
  : () => performance.now();

let watch;
let longestBlockMs = 0;

function watchTheLoop() {
  let last = threadMs();
  return setInterval(() => {
    const now = threadMs();
    longestBlockMs = Math.max(longestBlockMs, now - last);
    last = now;
  }, 2).unref();
}

process.on("message", (message) => {
  if (message === "watch") watch ??= watchTheLoop();
  setTimeout(() => {
    const { user, system } = process.cpuUsage();
    const { rss, heapUsed } = process.memoryUsage();
    const peakRss = process.resourceUsage().maxRSS * 1024;
    process.send({ cpuMs: (user + system) / 1000, rss, peakRss, heapUsed, longestBlockMs });
    longestBlockMs = 0;
  }, 5);
});

// The server must not outlive a command that was killed.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));

// Node ignores this signal, so that a write past a file-size limit fails. Under tap, a hook would exit on it.
process.on("SIGXFSZ", () => {});
