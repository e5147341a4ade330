import pMap from 'p-map';
import type * as z from 'zod';
import { CloudError } from '../../model/cloud.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { ROUTES } from '../../model/contract/routes.ts';
import { TOO_DEEP } from '../../model/manifest/syntax-messages.ts';
import { hasTimeFor } from '../engine/provider/dispatch.ts';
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

function textOf(manifest: Wanted['manifest']): string {
  try {
    return typeof manifest === 'string' ? manifest : JSON.stringify(manifest);
  } catch {
    throw new Refusal('bad-request', `The manifest cannot be read: it is ${TOO_DEEP}.`);
  }
}

/** As its own request to the route `plan` would be answered. */
async function planOne(batch: ApiRequest<'planMany'>, { name, manifest, ...query }: Wanted): Promise<Outcome> {
  try {
    const request = { ...batch, path: { ...batch.path, name }, query, body: textOf(manifest) };
    await refuseIfForbidden('plan', request);
    return { name, plan: (await RESOURCE_ACTIONS.plan(request)).body };
  } catch (error) {
    // The items share the function's time, so this one might have had enough by itself.
    const ranOut = error instanceof CloudError && !hasTimeFor(batch.services, 'read');
    const cause = ranOut
      ? new Refusal('unavailable', 'There was no time left for this plan. Ask for it again.')
      : error;
    return { name, problem: problemOf(batch.services, cause, batch.id) };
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
