import pMap from 'p-map';
import type * as z from 'zod';
import { LIMITS } from '../../model/contract/limits.ts';
import { ROUTES } from '../../model/contract/routes.ts';
import { Refusal } from '../engine/requests/refusal.ts';
import { resourceKey } from '../store/resources.ts';
import { withSharedReads } from '../store/shared-reads.ts';
import { refuseIfForbidden } from './access.ts';
import type { Actions, ApiRequest, Reply } from './action.ts';
import { parseJson, refuseIfLarger } from './input.ts';
import { problemOf } from './problems.ts';
import { RESOURCE_ACTIONS } from './resource-actions.ts';

type Wanted = z.output<typeof ROUTES.planMany.body>['items'][number];
type Outcome = Reply<'planMany'>['body']['items'][number];

const AT_ONCE = 25;

/** As its own request to the route `plan` would be answered. */
async function planOne(batch: ApiRequest<'planMany'>, { name, manifest, ...query }: Wanted): Promise<Outcome> {
  const request = { ...batch, path: { ...batch.path, name }, query, body: JSON.stringify(manifest) };
  try {
    await refuseIfForbidden('plan', request);
    return { name, plan: (await RESOURCE_ACTIONS.plan(request)).body };
  } catch (error) {
    return { name, problem: problemOf(batch.services, error, batch.id) };
  }
}

export const PLAN_ACTIONS = {
  async planMany(request) {
    refuseIfLarger('The body', request.body, LIMITS.batchBytes);
    const { items } = parseJson(ROUTES.planMany.body, request.body);
    const table = withSharedReads(
      request.services.table,
      items.map(({ name }) => resourceKey(name)),
    );
    const batch = { ...request, services: { ...request.services, table } };
    const outcomes = await pMap(items, (item) => planOne(batch, item), { concurrency: AT_ONCE });

    const noRoom = new Refusal('unavailable', 'The reply has no room for this plan. Ask for it again.');
    let bytes = 0;
    const fitting = outcomes.map((outcome) => {
      bytes += Buffer.byteLength(JSON.stringify(outcome));
      return bytes <= LIMITS.replyBytes
        ? outcome
        : { name: outcome.name, problem: problemOf(batch.services, noRoom, batch.id) };
    });
    return { status: 200, body: { items: fitting } };
  },
} satisfies Partial<Actions>;
