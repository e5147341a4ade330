import type * as z from 'zod';
import type { SimulatedCloud, Switch, World } from '../cloud.ts';
import type { Fleet } from './market.ts';

/** A refusal in the cloud's own words. */
export class RpcError extends Error {
  readonly code: string;
  readonly status: number;

  constructor(code: string, message: string, status = 400) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

export interface Action<Parameters = unknown> {
  /** Reads the request once its dotted names are nested. Every value arrives as text: see `parameters.ts`. */
  parameters: z.ZodType<Parameters>;
  /** Returns the reply without its `RequestId`, or throws `RpcError`. */
  run(parameters: Parameters): object | undefined;
  postOnly?: boolean;
}

export function action<Parameters>(
  parameters: z.ZodType<Parameters>,
  run: (parameters: Parameters) => object | undefined,
): Action {
  return { parameters, run };
}

export interface OpenApi extends Omit<SimulatedCloud, 'recognise'> {
  actions: Record<string, Action>;
  /** The ECS instances that this API has bought. */
  instances?: Fleet;
  /** The same at `world.now()`, which may be past, without any change to the state. */
  billedInstances?: Fleet;
}

/** One version of one product. All of them share the gateway's signature and parameter checks. */
export interface SimulatedApi<State = unknown> {
  /** Requests are routed by their `Version`, which also names this API's part of the state. */
  version: string;
  switches: Record<string, Switch>;
  emptyState(): State;
  open(state: State, world: World, fleet: Fleet): OpenApi;
}
