import type { Kind } from '../kind.ts';
import { formatPath } from '../spec/paths.ts';
import { shapeOf } from '../spec/shape.ts';
import type { Finding } from './coerce.ts';
import type { Manifest } from './envelope.ts';
import { checkIgnore } from './ignore.ts';
import { sleepsBySchedule } from './schedule.ts';
import { checkSchedule } from './schedule-checks.ts';
import { pointerOf } from './spec-checks.ts';

/** Why Drover may not delete this object for a sleep, an expiry or a replacement. */
export function whyNotDisposable(kind: Kind, { policy, spec }: Pick<Manifest, 'policy' | 'spec'>): string | undefined {
  if (policy.on_delete === 'keep') return 'policy.on_delete is keep, so the object would be left running and billed';
  const problem = kind.whyNotDisposable(spec);
  return problem && [formatPath(problem.path), problem.message].filter(Boolean).join(': ');
}

/** Checks the manifest's settings outside the spec. It also respells `policy.ignore`, and types the schedule's values. */
export function checkSettings(kind: Kind, manifest: Manifest, specIsValid: boolean): Finding[] {
  const findings = checkIgnore(shapeOf(kind.schema), manifest);
  if (manifest.ttl && manifest.expires_at)
    findings.push({ pointer: ['ttl'], message: 'give ttl or expires_at, not both' });
  findings.push(...checkNodePolicies(kind, manifest), ...checkSchedule(kind, manifest, specIsValid));
  return specIsValid ? [...findings, ...checkDisposal(kind, manifest)] : findings;
}

/** A setting that could have no effect is refused. */
function checkNodePolicies({ name, rolling, draining }: Kind, { policy }: Manifest): Finding[] {
  const noRoll = !rolling && `the nodes of a ${name} cannot be rolled; remove it`;
  const faults = {
    overlap: policy.overlap && policy.replace !== 'create_first' && 'needs policy.replace: create_first',
    roll: policy.roll && noRoll,
    surge: policy.surge && noRoll,
    drain: policy.drain && !draining && `a ${name} has no pods to drain; remove it`,
  };
  return Object.entries(faults).flatMap(([key, message]) => (message ? [{ pointer: ['policy', key], message }] : []));
}

function checkDisposal(kind: Kind, manifest: Manifest): Finding[] {
  const sleeps = sleepsBySchedule(manifest.schedule);
  const reason = whyNotDisposable(kind, manifest);
  const findings: Finding[] = [];
  if (reason && sleeps) findings.push({ pointer: ['schedule'], message: `cannot put this object to sleep: ${reason}` });
  for (const setting of ['ttl', 'expires_at'] as const) {
    if (reason && manifest[setting])
      findings.push({ pointer: [setting], message: `cannot expire this object: ${reason}` });
  }
  for (const { path, message } of sleeps ? kind.createRules(manifest.spec) : []) {
    const pointer = ['spec', ...pointerOf(shapeOf(kind.schema), manifest.spec, path)];
    findings.push({ pointer, message: `${message} (waking from sleep builds a new object)` });
  }
  return findings;
}
