import type { OperationView, StepView } from '../../client/index.ts';
import { formatPath, leavesOf, startsWith } from '../../model/spec/paths.ts';
import release from '../../package.json' with { type: 'json' };
import type { Leftover } from './clean-up.ts';
import type { TrialStep } from './steps.ts';
import type { Subject } from './subject.ts';

/** How one step, or the clean-up, went. */
export interface StepResult {
  name: TrialStep['name'] | 'clean-up';
  status: 'passed' | 'failed' | 'interrupted' | 'skipped' | 'not-run';
  /** Why it failed or was skipped. */
  message?: string;
  started_at?: string;
  seconds?: number;
  operations: OperationView[];
}

export interface Findings {
  status: 'running' | 'passed' | 'failed' | 'interrupted';
  started_at: string;
  ended_at?: string;
  external_id?: string;
  /** From the plan of the create. */
  warnings: string[];
  steps: StepResult[];
  left: Leftover[];
}

type ReportedOperation = Pick<OperationView, 'id' | 'purpose' | 'status' | 'message' | 'error' | 'calls_not_made'> & {
  calls: (StepView & { seconds?: number })[];
};

export interface Report extends Omit<Findings, 'steps'> {
  drover_trial: 1;
  version: string;
  kind: string;
  region?: string;
  name: string;
  fields: Record<string, unknown>;
  steps: (Omit<StepResult, 'operations'> & { operations: ReportedOperation[] })[];
  remains: string[];
}

const WITHHELD = '[withheld]';
const SHOWN_TYPES = ['enum', 'integer', 'number', 'boolean'];
/** The members whose text comes from the control plane or a cloud, and so may quote the manifest. */
const FREE_TEXT = ['message', 'summary', 'warnings'];
/** A shorter value, such as `true`, would be found in every other sentence. */
const SHORTEST_WITHHELD = 6;

export const secondsBetween = (from: number, to: number): number => Math.round((to - from) / 100) / 10;

/** Every field that is set, but no text, since any text might be a credential. */
function fieldsOf({ shape, manifest }: Subject): Report['fields'] {
  const leaves = leavesOf(shape, manifest.spec);
  return Object.fromEntries(
    leaves.map((leaf) => [formatPath(leaf.path), SHOWN_TYPES.includes(leaf.shape.type) ? leaf.value : WITHHELD]),
  );
}

/** Secrets that are written in the manifest itself. The control plane hides only the stored ones. */
function inlineSecretsOf({ shape, manifest, setup: { confidential = [] } }: Subject): string[] {
  const values = leavesOf(shape, manifest.spec)
    .filter((leaf) => leaf.shape.type === 'text-or-secret' || confidential.some((path) => startsWith(leaf.path, path)))
    .flatMap(({ value }) => (typeof value === 'string' ? [value] : []));
  // A cloud may quote one argument of a script, or one value of some JSON.
  const parts = values.flatMap((value) => [value, ...value.split(/[\s"',=&;]+/)]);
  return parts
    .filter(({ length }) => length >= SHORTEST_WITHHELD)
    .flatMap((part) => [
      part,
      JSON.stringify(part).slice(1, -1),
      encodeURIComponent(part),
      Buffer.from(part).toString('base64'),
    ])
    .sort((one, other) => other.length - one.length);
}

function withhold(text: string, secrets: string[]): string {
  // The control plane cuts a long message short, perhaps in the middle of a secret.
  const whole = text.replace(/[^\s"',=&;]+…/g, '…');
  return secrets
    .reduce((rest, secret) => rest.replaceAll(secret, WITHHELD), whole)
    .replace(/(:\/\/[^\s?"']+\?)[^\s"']+/g, `$1${WITHHELD}`)
    .replace(/(:\/\/)[^\s/:@]+:[^\s/@]+@/g, `$1${WITHHELD}@`)
    .replace(/arn:aws[\w-]*:[\w:/+=,.@-]*\w/g, WITHHELD);
}

/** It leaves out who asked and the execution, which name the AWS account. */
function reported({ id, purpose, status, message, error, calls_not_made, steps }: OperationView): ReportedOperation {
  const calls = steps.map((call) => ({
    ...call,
    seconds: call.ended_at ? secondsBetween(Date.parse(call.started_at), Date.parse(call.ended_at)) : undefined,
  }));
  return { id, purpose, status, message, error, calls, calls_not_made };
}

/** The findings as they may be given to a stranger. */
export function reportOf(subject: Subject, findings: Findings): Report {
  const { kind, region, name } = subject.manifest;
  const mayHaveBuilt = findings.steps.some(({ operations }) => operations.some(({ steps }) => steps.length > 0));
  const report: Report = {
    drover_trial: 1,
    version: release.version,
    kind,
    region,
    name,
    ...findings,
    steps: findings.steps.map((step) => ({ ...step, operations: step.operations.map(reported) })),
    remains: mayHaveBuilt ? subject.setup.remains : [],
    fields: fieldsOf(subject),
  };
  const secrets = inlineSecretsOf(subject);
  const clean = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(clean) : withhold(String(value), secrets);
  return JSON.parse(JSON.stringify(report, (key, value) => (value && FREE_TEXT.includes(key) ? clean(value) : value)));
}
