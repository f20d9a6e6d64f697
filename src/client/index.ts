export { Client } from "./client.js";
export { ConnectionError, RemoteDefect } from "./errors.js";
export type { Listing } from "./listing.js";
export type { CallOptions, ClientOptions } from "./transport.js";
