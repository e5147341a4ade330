import type { Kind } from '../../../model/kind.ts';
import type { Manifest } from '../../../model/manifest/envelope.ts';
import { checkSettings } from '../../../model/manifest/settings-checks.ts';

import type { Resource } from '../../store/records/resource.ts';
import { isProtected } from '../admission/protection.ts';

/**
 * The manifest that an abort goes back to. It has no plan, so the settings by which Drover acts by itself stay as they
 * are: an old expiry or rule would destroy unannounced. One that does not suit the old spec is left out.
 */
export function withPresentSettings(kind: Kind, former: Manifest, resource: Resource): Manifest {
  const present = resource.manifest;
  const { drift, paused, drain } = present.policy;
  const manifest: Manifest = {
    ...former,
    policy: { ...former.policy, drift, paused, drain, protect: isProtected(resource) },
    schedule: undefined,
    ttl: undefined,
    expires_at: undefined,
  };
  const suiting = <Key extends 'schedule' | 'ttl' | 'expires_at'>(key: Key): Manifest[Key] | undefined => {
    const findings = checkSettings(kind, structuredClone({ ...manifest, [key]: present[key] }), true);
    return findings.length === 0 ? present[key] : undefined;
  };
  // As it would be read from the table, with no key for a setting that is left out.
  const whole = { ...manifest, schedule: suiting('schedule'), ttl: suiting('ttl'), expires_at: suiting('expires_at') };
  return JSON.parse(JSON.stringify(whole));
}
