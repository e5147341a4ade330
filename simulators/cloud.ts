import type { IncomingHttpHeaders } from 'node:http';

export interface WireRequest {
  method: string;
  /** Its origin is the one that the caller used. */
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface WireReply {
  status: number;
  headers?: Record<string, string>;
  /** Sent as JSON; undefined sends nothing. */
  body?: unknown;
}

/** One recognised request. The server decides whether it runs, and whether the caller hears of it. */
export interface Call {
  action: string;
  write: boolean;
  /** Token and metadata requests, which are neither logged nor faulted. */
  unlisted?: boolean;
  /** The vendor's documented limit, enforced while the `rate_limits` switch is on. */
  rateLimit?: { bucket: string; burst: number; perSecond: number };
  /** Checks the signature and the parameters, then takes effect. */
  run(): WireReply;
  /** In the cloud's own words: throttling, an internal error, or a final refusal that echoes the whole request. */
  fail(fault: 'throttle' | 'error' | 'reject'): WireReply;
}

export interface InventoryItem {
  kind: string;
  /** Terraform's import id. */
  id: string;
  name: string;
  tags: Record<string, string>;
  nodes: Record<string, number>;
}

export interface InventoryPatch {
  /** Merged; null removes a tag. */
  tags?: Record<string, string | null>;
  nodes?: Record<string, number>;
}

export type SwitchValue = boolean | number | string;

export interface Switch {
  default: SwitchValue;
  about: string;
  /** The other behaviours that the real cloud may have, since the vendor does not say. Drover must survive each. */
  unconfirmed?: SwitchValue[];
}

export type Role = 'reader' | 'writer';

/** What an administrator has set up in every cloud, so that another issuer's tokens may sign in. */
export interface Trust {
  issuer: string;
  /** The issuer's public keys, as JWKs. */
  keys: { kid: string; kty: 'RSA'; n: string; e: string }[];
  /** The one subject that each role takes. Without a writer's, there is no such role. */
  subjects: { reader: string; writer?: string };
  /** Default: the one that each vendor's examples use. */
  audience?: string;
}

/** The HTTPS port, and the certificate of the authority that vouches for it. */
export interface SecurePort {
  url: string;
  ca: string;
}

/** What a simulator may know of the outside. It sets no timers: time passes by comparing with `now`. */
export interface World {
  /** Simulated milliseconds since the epoch. */
  now(): number;
  /** The clock that signatures are checked against. */
  realNow(): number;
  /** Simulated seconds per real second, for a header such as `Retry-After` that other clients sleep through. */
  speed: number;
  /** Lower-case hex digits from the seeded generator. */
  hex(length: number): string;
  setting(name: string): SwitchValue;
  trust(): Trust | undefined;
  /** Undefined while nothing serves the simulation. */
  securePort(): SecurePort | undefined;
}

export interface SimulatedCloud {
  /** Undefined for a request that is meant for another cloud. */
  recognise(request: WireRequest): Call | undefined;
  /** The same for its clusters' Kubernetes APIs, which are on the HTTPS port. */
  recogniseKubernetes?(request: WireRequest): Call | undefined;
  /** Everything that exists and would be billed, with nodes that are still on their way. */
  inventory(): InventoryItem[];
  /** What all of that costs an hour at `world.now()`, at the simulator's own prices. It changes no state. */
  hourlyCost?(): { currency: string; amount: number };
  /** Called with an id from the inventory. Returns what is wrong with the patch, if anything. */
  patch(id: string, patch: InventoryPatch): string | undefined;
  remove(id: string): void;
}

export interface CloudSimulator<State = unknown> {
  cloud: 'alicloud' | 'azure' | 'tencentcloud';
  /** Served on the HTTPS port. */
  secure?: boolean;
  /** The dummy credential that it accepts, as an account's credential secret would hold it. */
  credential: Record<string, string>;
  /** The ids that a keyless account names it by. */
  federation: Record<string, string>;
  /** Names start with the cloud's, as in `azure.put_on_existing`. */
  switches: Record<string, Switch>;
  /** Plain JSON: it is saved to disk, and copied by tests. */
  emptyState(): State;
  /** Keeps all that it knows in `state`, which it changes in place. */
  open(state: State, world: World): SimulatedCloud;
}
