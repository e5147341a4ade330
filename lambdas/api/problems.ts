import { CloudError } from '../../model/cloud.ts';
import { PROBLEM_STATUS, type ProblemCode, type ProblemView } from '../../model/contract/problems.ts';
import { Refusal } from '../engine/requests/refusal.ts';
import type { Services } from '../engine/services.ts';

const TITLES: Record<ProblemCode, string> = {
  'bad-request': 'The request cannot be read',
  forbidden: 'The rules do not allow this caller that',
  denied: 'A guardrail denies the manifest',
  'not-found': 'Not found',
  conflict: 'The resource is not in a state for this',
  'needs-replace': 'The change needs a replacement',
  protected: 'The resource is protected',
  expired: 'The manifest has expired',
  'other-workspace': 'The resource belongs to another workspace',
  'stale-revision': 'The workspace has seen a newer revision',
  held: 'The resource is on hold',
  stale: 'The resource has changed',
  'too-large': 'The request is too large',
  invalid: 'The request is not valid',
  refused: 'The change is refused',
  internal: 'Internal error',
  'cloud-error': 'The cloud could not be read',
  unavailable: 'Try again shortly',
};

/** The names under which AWS services say that they are overloaded, once the SDK's retries are spent. */
const OVERLOADED = /Throttl|ProvisionedThroughputExceeded|RequestLimitExceeded|ServiceUnavailable|TimeoutError/;

function refusalFor({ log }: Services, error: unknown, requestId: string): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof CloudError) {
    return new Refusal(
      ['throttled', 'busy'].includes(error.failure.class) ? 'unavailable' : 'cloud-error',
      error.message,
    );
  }
  log.error('A request failed', { error, requestId });
  if (error instanceof Error && OVERLOADED.test(error.name))
    return new Refusal('unavailable', `AWS answered ${error.name}.`);
  return new Refusal(
    'internal',
    `The request failed. The log of the api function has the cause, under the request id ${requestId}.`,
  );
}

export function problemOf(services: Services, error: unknown, requestId: string): ProblemView {
  const { code, message, errors, renamedTo } = refusalFor(services, error, requestId);
  return {
    type: `urn:drover:problem:${code}`,
    title: TITLES[code],
    status: PROBLEM_STATUS[code],
    detail: message,
    code,
    errors,
    renamed_to: renamedTo,
  };
}
