import type { DriftView, HoldView, Phase, ReplacementView, ResourceView, TransitionView } from '../../client/index.ts';
import { tellsOfHold } from '../../model/display/operations.ts';
import { duration, moment, relative } from '../../model/display/time.ts';
import { transitionText } from '../../model/display/transitions.ts';
import { inline } from '../../model/display/values.ts';
import { nodesIn } from '../../model/nodes.ts';
import { counted, dim, type Line, type Span, type Style, styled, yellow } from './text.ts';

const PHASE_STYLES: Record<Phase, Style> = {
  creating: 'cyan',
  updating: 'cyan',
  deleting: 'cyan',
  importing: 'cyan',
  ready: 'green',
  drifted: 'yellow',
  asleep: 'dim',
  failed: 'red',
};

const STATE_WORDS = { present: 'wakes', absent: 'goes to sleep', expired: 'expires and is deleted' };

/** While checks fail, the phase is only the last that was known. */
export function phaseSpan({ phase, check_error }: ResourceView['status']): Span {
  return check_error ? styled('red', `${phase}?`) : styled(PHASE_STYLES[phase], phase);
}

export function notesOf({ policy, status }: ResourceView, now: number): string {
  const {
    check_error,
    retry_at,
    holds,
    drift,
    stale_secrets = [],
    violations = [],
    outdated_nodes,
    replacement,
  } = status;
  const waiting = status.operation !== null && tellsOfHold(status.message);
  const held = holds.length > 1 ? counted(holds.length, 'hold') : 'a hold';
  const notes = [
    check_error && `checks failing for ${duration(now - Date.parse(check_error.since))}`,
    holds.length > 0 && (waiting ? `waiting on ${held}` : `on hold${holds.length > 1 ? ` (${held})` : ''}`),
    policy.paused && 'paused',
    policy.protect && 'protected',
    drift.length > 0 && `drift in ${counted(drift.length, 'field')}`,
    replacement && 'two objects',
    outdated_nodes > 0 && counted(outdated_nodes, 'outdated node'),
    stale_secrets.length > 0 && `an old secret in ${counted(stale_secrets.length, 'field')}`,
    violations.length > 0 && `breaks ${violations.map(({ guardrail }) => guardrail).join(' and ')}`,
    retry_at && (Date.parse(retry_at) - now >= 1000 ? `retry ${relative(retry_at, now)}` : 'retry due'),
  ];
  return notes.filter(Boolean).join(', ');
}

/** The region, which for Azure is in the spec. */
export function placeOf({ region, spec }: ResourceView): string {
  return region ?? String(spec.location ?? '');
}

/** What the cloud says of the object, with its id under Terraform's name. Empty while no object has been seen. */
export function outputsOf({ observed, status }: ResourceView): ResourceView['status']['outputs'] {
  // An object that has vanished from the cloud keeps its id in the status.
  const seen = observed !== null || Object.keys(status.outputs).length > 0;
  return status.external_id && seen ? { id: status.external_id, ...status.outputs } : {};
}

export function driftLines(drift: DriftView[], now: number): Line[] {
  return drift.flatMap(({ path, declared, found, since, reason }) => [
    [
      yellow(path),
      `: declared ${inline(declared)}, found ${inline(found)}`,
      dim(` (first seen ${relative(since, now)})`),
    ],
    ...(reason ? [`  ${reason}`] : []),
  ]);
}

export function staleSecretLines({ name, status: { stale_secrets = [] } }: ResourceView): Line[] {
  return stale_secrets.map(({ path, secret, needs }) => [
    yellow(path),
    `: has an older version of ${secret}. `,
    needs === 'apply'
      ? 'The next apply rolls out the new one.'
      : `Only a new object gets the new one: apply with --rebuild ${name}.`,
  ]);
}

const STAGE_WORDS: Record<ReplacementView['stage'], string> = {
  building: 'The new object is being built. The old one is still the one in use.',
  overlap: 'The new object is in use, and the old one runs beside it',
  promoted: 'The new object is in use, and the old one is to be deleted.',
  abandoned: 'The old object is in use, and the new one is to be deleted.',
};

export function replacementLines(name: string, replacement: ReplacementView | undefined, now: number): Line[] {
  if (!replacement) return [];
  const { stage, promotes_at } = replacement;
  const end = promotes_at ? moment(promotes_at, now) : `"drover promote ${name}"`;
  const objects = (['old', 'new'] as const).map((which): Line => {
    const { external_id, nodes } = replacement[which];
    return [`${which}  ${external_id ?? 'no id yet'}`, dim(external_id ? ` (${counted(nodesIn(nodes), 'node')})` : '')];
  });
  return [`${STAGE_WORDS[stage]}${stage === 'overlap' ? ` until ${end}.` : ''}`, ...objects];
}

export function outdatedLines({ name, status: { outdated_nodes } }: ResourceView): Line[] {
  if (!outdated_nodes) return [];
  return [[yellow(counted(outdated_nodes, 'outdated node')), `: "drover roll ${name}" brings the newest settings.`]];
}

export function violationLines({ violations = [] }: ResourceView['status']): Line[] {
  return violations.map(({ guardrail, mode, message }) => [yellow(guardrail), dim(` (${mode})`), `: ${message}`]);
}

/** The status message, unless it only repeats what is said of a drifted field. */
export function newsOf({ message, drift }: ResourceView['status']): string | null {
  return drift.some(({ path, reason }) => message === `${path}: ${reason}`) ? null : message;
}

export function transitionLine(transition: TransitionView, now: number): Line {
  return [dim(`${moment(transition.at, now)}  `), transitionText(transition, STATE_WORDS)];
}

export function holdSubject({ scope, name }: Pick<HoldView, 'scope' | 'name'>): string {
  return scope === 'all' ? 'the whole control plane' : `${scope} ${name}`;
}

export function holdLine(hold: HoldView, now: number): Line {
  return [yellow(holdSubject(hold)), `: ${hold.reason}`, dim(` (${hold.held_by}, ${relative(hold.since, now)})`)];
}
