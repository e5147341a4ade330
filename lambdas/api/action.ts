import type * as z from 'zod';
import type { ROUTES, RouteName } from '../../model/contract/routes.ts';
import type { Caller } from '../engine/caller.ts';
import type { Services } from '../engine/services.ts';

export interface ApiRequest<Name extends RouteName = RouteName> {
  /** API Gateway's, under which a fault is logged. */
  id: string;
  services: Services;
  caller: Caller;
  /** The path's parameters. Those that the route lacks are empty. */
  path: { name: string; id: string; cloud: string };
  query: (typeof ROUTES)[Name] extends { query: infer Schema } ? z.output<Schema> : unknown;
  body: string;
}

type RepliesOf<Name extends RouteName> = (typeof ROUTES)[Name]['replies'];

export type Reply<Name extends RouteName> = {
  [Status in keyof RepliesOf<Name>]: { status: Status; body: z.output<RepliesOf<Name>[Status]>; etag?: string };
}[keyof RepliesOf<Name>];

/** Typed by the contract, so that a route cannot answer other than as it is documented. */
export type Actions<Names extends RouteName = RouteName> = {
  [Name in Names]: (request: ApiRequest<Name>) => Promise<Reply<Name>>;
};
