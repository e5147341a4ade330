/** Keeps an operation's list of steps, which users see as its history. */
import type { FailureView, StepView } from '../../../model/contract/views.ts';
import type { Kind } from '../../../model/kind.ts';
import type { Write } from '../../store/records/intent.ts';
import type { Lock } from '../../store/records/lock.ts';
import { lockOf, type Resource } from '../../store/records/resource.ts';
import { plansOf, type Work } from '../decision/decision.ts';
import { callOf } from '../decision/writes.ts';
import { iso } from '../services.ts';
import { clip } from '../text.ts';

const MOST_STEPS = 60;
const MOST_REMAINING = 100;
const MOST_WARNINGS = 10;

function openStep({ operation }: Lock): StepView | undefined {
  const last = operation.steps.at(-1);
  return last && !last.ended_at ? last : undefined;
}

export function notePlan(resource: Resource, kind: Kind, work: Work): void {
  const lock = lockOf(resource);
  const steps = plansOf(work).flatMap((plan) => plan.steps);
  if (lock) lock.remaining = steps.slice(0, MOST_REMAINING).map((step) => callOf(kind, step));
}

/** `authority` is left out for a write that an earlier operation sent. */
export function noteAttempt(lock: Lock, write: Write, now: number, authority?: StepView['authority']): void {
  const { fingerprint, action, summary, destructive } = write;
  const open = openStep(lock);
  if (open && lock.current === fingerprint) {
    open.attempts += 1;
    open.authority = authority;
    return;
  }
  noteUnfinished(lock, now, 'The next plan no longer asked for it.');
  const { operation } = lock;
  lock.current = fingerprint;
  const step = { action, summary, destructive, authority };
  operation.steps.push({ ...step, status: 'running', attempts: 1, started_at: iso(now) });
  if (operation.steps.length > MOST_STEPS) {
    operation.steps.shift();
    operation.earlier_steps = (operation.earlier_steps ?? 0) + 1;
  }
}

export function noteOutcome(lock: Lock, outcome: { error: FailureView } | { request_id: string | undefined }): void {
  const step = openStep(lock);
  if (!step) return;
  step.outcome = undefined;
  if ('error' in outcome) step.error = outcome.error;
  else step.request_id = outcome.request_id;
}

export function noteUnknown(lock: Lock): void {
  const step = openStep(lock);
  if (step) step.outcome = 'unknown';
}

export function noteEnd(lock: Lock, now: number, error?: FailureView): void {
  const step = openStep(lock);
  if (!step) return;
  step.status = error ? 'failed' : 'succeeded';
  step.outcome = undefined;
  step.error = error ?? step.error;
  step.ended_at = iso(now);
}

/** A step that may yet take effect has not failed. */
export function noteUnfinished(lock: Lock, now: number, message: string): void {
  const step = openStep(lock);
  if (!step) return;
  if (step.outcome !== 'unknown') step.status = 'failed';
  step.error ??= { message };
  step.ended_at = iso(now);
}

export function noteWarnings({ operation }: Lock, warnings: string[]): void {
  const all = [...new Set([...(operation.warnings ?? []), ...warnings.map((warning) => clip(warning, 500))])];
  if (all.length > 0) operation.warnings = all.slice(-MOST_WARNINGS);
}

export function noteKept({ operation }: Lock, ids: string[] = []): void {
  if (ids.length > 0) operation.kept = [...new Set([...(operation.kept ?? []), ...ids])];
}
