/** Drover deletes objects by the clock, long after somebody asked for that. The record remembers who. */
import type { AskerView, AuthorView } from '../../../model/contract/views.ts';
import type { Manifest } from '../../../model/manifest/envelope.ts';
import { sleepRuleOf, sleepRulesOf } from '../../../model/manifest/schedule.ts';
import type { Resource } from '../../store/records/resource.ts';
import { desiredStateOf, overrideInForce } from '../decision/desired-state.ts';
import type { Services } from '../services.ts';

const expiryIn = ({ ttl, expires_at }: Manifest): string | undefined => expires_at ?? ttl;

/** The settings that delete the object later, each as text that changes when the setting does. */
const settingsIn = (manifest: Manifest): string[] =>
  [expiryIn(manifest), ...sleepRulesOf(manifest.schedule)].filter((setting) => setting !== undefined);

/** A setting that the old manifest had keeps its asker, who is not known if it is from before they were kept. */
export function noteAskers(old: Resource | undefined, resource: Resource, author: AuthorView): void {
  const before = old ? settingsIn(old.manifest) : [];
  const asker: AskerView = { ...author, generation: resource.generation };
  const askers = settingsIn(resource.manifest).flatMap((setting) => {
    const known = before.includes(setting) ? old?.askers?.[setting] : asker;
    return known ? [[setting, known] as const] : [];
  });
  resource.askers = askers.length > 0 ? Object.fromEntries(askers) : undefined;
}

export const askerOfExpiry = ({ askers, manifest }: Resource): AskerView | undefined =>
  askers?.[expiryIn(manifest) ?? ''];

export function askerOfSleep({ now }: Services, resource: Resource): AskerView | undefined {
  const { askers, manifest } = resource;
  const asked = overrideInForce(resource, now())?.by;
  const firing = desiredStateOf(resource, now()).firings.findLast(({ rule }) => rule.state);
  return asked ?? (firing && manifest.schedule && askers?.[sleepRuleOf(firing.rule, manifest.schedule)]);
}

export const asAskedBy = (asker: AskerView | undefined): string =>
  asker ? `, as ${asker.caller} asked at ${asker.at}` : '';
