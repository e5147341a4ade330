import { viewsOf } from '../bed/examples.ts';
import { OFFICE_HOURS } from '../engine/office.ts';
import { company, lakeCalled, PROD, SRE_APPROVES } from './company.ts';

export const prod = (edits = {}, settings = {}) => lakeCalled(PROD, edits, settings);
export const NIGHTS = { schedule: { rules: OFFICE_HOURS } };

/** A running cluster under these approval rules. Its settings were applied before them, so they needed none. */
export async function guarded(settings = {}, options = {}, approvals = [SRE_APPROVES]) {
  const people = await company({}, options);
  const { bed, risk } = people;
  await bed.apply(await prod({}, settings));
  people.setRules({ approvals });
  bed.simulation.calls.length = 0;
  bed.events.length = 0;
  const put = async (edits = {}, changed = settings, terms = {}) =>
    risk.putResource(PROD, await prod(edits, changed), terms);
  return { ...people, ...viewsOf(bed, PROD), put };
}
