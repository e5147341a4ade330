import { LIMITS } from '../../model/contract/limits.ts';
import { costReport } from '../engine/cost/report.ts';
import { Refusal } from '../engine/requests/refusal.ts';
import { DAY_MS } from '../store/ledger.ts';
import { accessOf } from './access.ts';
import type { Actions } from './action.ts';
import { parseSince } from './input.ts';

export const COST_ACTIONS = {
  async getCost(request) {
    const { services, query } = request;
    const now = services.now();
    const since = parseSince(query.since, now);
    if (since > now) throw new Refusal('bad-request', 'since is in the future.');
    if (since < now - LIMITS.costDays * DAY_MS)
      throw new Refusal('bad-request', `since must be within the last ${LIMITS.costDays} days.`);
    return { status: 200, body: await costReport(services, accessOf(request), since, query) };
  },
} satisfies Partial<Actions>;
