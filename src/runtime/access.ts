import { Defect } from "../core/defect.js";

/** What a use case knows of a call beyond its request. */
export interface Call {
  /** The one app that the caller may touch. Another app's turn is then `not-found`. */
  readonly onlyApp?: string;
  readonly idempotencyKey?: string;
  readonly traceparent?: string;
  /** The answer will be sent as bytes, so they can be made while the store is writing. */
  readonly wantsBytes?: boolean;
}

/** Without an app: whether the caller may touch them all, and so learn their names. */
export function mayTouch(call: Call | undefined, app?: string): boolean {
  return call?.onlyApp === undefined || call.onlyApp === app;
}

/** The app that a request names, or else the caller's own. Another is refused alike whether or not it exists. */
export function appFor(call: Call | undefined, named: string | undefined): string | undefined {
  if (named === undefined || mayTouch(call, named)) return named ?? call?.onlyApp;
  throw new Defect("forbidden", `This key is for the app ${JSON.stringify(call?.onlyApp)} only.`);
}
