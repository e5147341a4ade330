import * as z from 'zod';
import { CloudError, type FailureClass } from '../../../model/cloud.ts';
import type { Request, Response } from './transport.ts';

/** The code of an eviction that a disruption budget forbids. */
export const BUDGET = 'DisruptionBudget';
/** The code of a write whose node or pod is no longer there. */
export const GONE = 'NotFound';

const RBAC =
  "To drain, Drover's CAM user or roles need a ClusterRole with list on nodes and pods, and, to write, patch on nodes and create on pods/eviction.";

const status = z.object({
  reason: z.string().optional(),
  message: z.string().optional(),
  details: z
    .object({
      kind: z.string().optional(),
      causes: z.array(z.object({ reason: z.string().optional(), message: z.string().optional() })).optional(),
    })
    .optional(),
});

export const hasCode = (error: unknown, code: string): error is CloudError =>
  error instanceof CloudError && error.failure.code === code;

export function refusalOf({ action }: Request, response: Response): CloudError {
  const { status: http, retryAfterSeconds } = response;
  const { reason, message = `the server answered ${http}`, details } = status.safeParse(response.body).data ?? {};
  const as = (failureClass: FailureClass, code = reason || `Http${http}`, text = message): CloudError =>
    new CloudError({ class: failureClass, action, code, message: text, retryAfterSeconds });
  const causeOf = (name: string): { message?: string } | undefined =>
    details?.causes?.find((cause) => cause.reason === name);

  const budget = causeOf(BUDGET);
  if (budget) return as('busy', BUDGET, budget.message);
  // These pass by themselves, though they come as 403 or 409.
  if (causeOf('NamespaceTerminating') || details?.kind?.startsWith('poddisruptionbudget')) return as('busy');
  // Another pod has taken the name of the one that was to be evicted.
  if (http === 409) return message.includes('UID') ? as('refused', GONE) : as('busy');
  if (http === 403) return as('refused', 'Forbidden', `${message}. ${RBAC}`);
  if (http === 401) {
    return as('refused', 'Unauthorized', "the cluster rejects TKE's kubeconfig; update it in the TKE console");
  }
  if (http === 429) return as('throttled');
  // Kubernetes calls this an internal error, but it stays until a person removes one of the budgets.
  if (message.includes('more than one PodDisruptionBudget')) return as('refused');
  // 410 is a list that was paged too slowly, and can be started again.
  return as(http >= 500 || http === 410 ? 'unknown' : 'refused');
}

/** Only the error's code is kept: the rest may quote the request's options. */
export function noReply({ action }: Request, clusterId: string, error: unknown): CloudError {
  const cause = z.object({ code: z.string() }).safeParse(error).data?.code ?? 'no reason given';
  const message = `the public endpoint of ${clusterId} gave no reply (${cause === 'ABORT_ERR' ? 'timed out' : cause}); check that its security group lets Drover in`;
  return new CloudError({ class: 'unknown', action, code: 'NoReply', message });
}
