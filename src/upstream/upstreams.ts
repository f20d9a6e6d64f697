import { type Dispatcher, EnvHttpProxyAgent } from "undici";
import { Defect } from "../core/defect.js";
import { Upstream, type UpstreamSettings, type Wording } from "./upstream.js";

export type NamedUpstreams = Readonly<Record<string, UpstreamSettings>>;

/** As long as the providers' own SDKs wait: a reply that is not streamed starts only when it is whole. */
export const DEFAULT_UPSTREAM_MS = 600_000;

/** The variable that holds an upstream's key or its list of apps. */
export function variableOf(kind: "KEY" | "APPS", name: string): string {
  return `MULLION_UPSTREAM_${kind}_${name.toUpperCase().replace(/\W/g, "_")}`;
}

/** The hosts that the operator named. Their idle connections keep no process alive, so nothing is closed. */
export class Upstreams {
  readonly #named: ReadonlyMap<string, UpstreamSettings>;
  #dispatcher?: Dispatcher;

  constructor(named: NamedUpstreams = {}) {
    this.#named = new Map(Object.entries(named));
  }

  get hasAny(): boolean {
    return this.#named.size > 0;
  }

  /** The upstream that a definition or a request names, where the app may use it. */
  find(name: string, app: string): Upstream {
    const settings = this.#named.get(name);
    const quoted = JSON.stringify(name);
    const [urlSetting, keySetting] = [`--upstream ${name}=URL`, variableOf("KEY", name)];
    if (!settings) {
      const detail = `There is no upstream ${quoted}. Start the server with ${urlSetting}, and its key in ${keySetting}.`;
      throw new Defect("not-found", detail);
    }
    if (settings.apps && !settings.apps.includes(app)) {
      const detail = `The app ${JSON.stringify(app)} may not use the upstream ${quoted}. Add it to ${variableOf("APPS", name)}.`;
      throw new Defect("forbidden", detail);
    }
    return this.reach(settings, { name: `The upstream ${quoted}`, urlSetting, keySetting });
  }

  /** A host that the operator gave in another way. */
  reach(settings: UpstreamSettings, wording: Wording): Upstream {
    // Most proxies open tunnels only to port 443, so a plain HTTP call is forwarded, as curl does it.
    this.#dispatcher ??= new EnvHttpProxyAgent({ proxyTunnel: false });
    return new Upstream(settings, wording, settings.timeoutMs ?? DEFAULT_UPSTREAM_MS, this.#dispatcher);
  }
}
