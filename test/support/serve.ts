// The server as a process of its own, configured by its environment. It prints its URL once it listens.
import { readConfig } from "../../src/config.js";
import { startServer } from "../../src/server.js";

const server = await startServer({ ...readConfig(), signals: true });
console.log(server.url);
