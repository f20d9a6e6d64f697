import { type GatewayFormat, WIRES } from "../../providers/gateway/index.js";

export { prepareCall, type ReadyCall } from "./prepare-call.js";
export { type Ended, type Receiver, relay, type Stop } from "./relay.js";
export type { GatewayRequest } from "./request.js";
export type { GatewayFormat };

/** A refusal of ours in the shape that the format's SDKs show. */
export function errorBody(format: GatewayFormat, status: number, defect: string, detail: string): object {
  return WIRES[format].errorBody(status, defect, detail);
}
