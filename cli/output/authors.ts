import type { AskerView } from '../../client/index.ts';
import { moment } from '../../model/display/time.ts';
import { inline } from '../../model/display/values.ts';

/** Such as `ann, generation 3, workspace prod, revision 12`. */
export function authorText({ caller, generation, workspace, revision, approved_by = [] }: AskerView): string {
  const known = Object.entries({ generation, workspace, revision }).filter(([, value]) => value !== undefined);
  const approval = approved_by.length > 0 ? [`approved by ${approved_by.join(' and ')}`] : [];
  return [caller, ...approval, ...known.map(([label, value]) => `${label} ${value}`)].join(', ');
}

/** Who set the expiry, the sleep rule or the override that Drover acted on, when and why. */
export function askerText(asker: AskerView, now: number): string {
  return `${authorText(asker)}, on ${moment(asker.at, now)}${asker.message ? `: ${inline(asker.message)}` : ''}`;
}
