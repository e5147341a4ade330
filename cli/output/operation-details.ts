import type { OperationView } from '../../client/index.ts';
import { purposeOf, stepState } from '../../model/display/operations.ts';
import { elapsed, moment, relative } from '../../model/display/time.ts';
import { askerText } from './authors.ts';
import { callSpans, failureText, statusSpan, stepSpans } from './operations.ts';
import { facts, table } from './table.ts';
import { bold, counted, dim, indented, type Line, red, section, yellow } from './text.ts';

export function operationTable(operations: OperationView[], now: number): Line[] {
  const rows = operations.map((operation) => {
    const { id, cause, started_at, requested_by, asked_by, approved_by = [] } = operation;
    const onBehalf = asked_by && asked_by.caller !== requested_by;
    const approval = approved_by.length > 0 ? dim(`, approved by ${approved_by.join(' and ')}`) : '';
    const requester = [requested_by, onBehalf ? dim(` for ${asked_by.caller}`) : '', approval];
    const times = [relative(started_at, now), elapsed(operation, now)];
    return [id, purposeOf(operation), cause, statusSpan(operation), ...times, requester];
  });
  return table(['ID', 'PURPOSE', 'CAUSE', 'STATUS', 'STARTED', 'TOOK', 'REQUESTED BY'], rows);
}

export function operationLines(operation: OperationView, now: number): Line[] {
  const { id, resource, cause, error, earlier_steps, calls_not_made = [] } = operation;
  const overview = facts([
    ['Status', statusSpan(operation)],
    ['Message', operation.message],
    ['Error', error && failureText(error)],
    ['Cause', cause],
    ['Requested by', operation.requested_by],
    ['Approved by', operation.approved_by?.join(', ')],
    ['Asked for by', operation.asked_by && askerText(operation.asked_by, now)],
    ['Cancelled by', operation.cancelled_by],
    ['Generation', String(operation.generation)],
    ['Started', moment(operation.started_at, now)],
    ['Took', elapsed(operation, now)],
    ['Execution', operation.execution],
  ]);
  const steps = operation.steps.flatMap((step): Line[] => {
    const paint = stepState(step, operation) === 'failed' ? red : yellow;
    return [
      [...stepSpans(step, operation, now), step.request_id ? dim(` request ${step.request_id}`) : ''],
      ...(step.error && step.status !== 'succeeded' ? [paint(`  ${failureText(step.error)}`)] : []),
    ];
  });
  return [
    [bold(`${purposeOf(operation)} of ${resource}`), dim(` (operation ${id})`)],
    ...indented(overview),
    ...section('Steps', [...(earlier_steps ? [dim(`after ${counted(earlier_steps, 'earlier step')}`)] : []), ...steps]),
    ...section('Calls not made', calls_not_made.map(callSpans)),
    ...section('Left in the cloud, and still billed', operation.kept ?? []),
  ];
}
