export { ask, embed } from "./ask.js";
export {
  type Arriving,
  type Headers,
  type Sending,
  type Upstream,
  UpstreamFault,
  type UpstreamSettings,
} from "./upstream.js";
export { DEFAULT_UPSTREAM_MS, type NamedUpstreams, Upstreams, variableOf } from "./upstreams.js";
