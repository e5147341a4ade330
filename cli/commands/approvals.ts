import { type Command, Option } from 'commander';
import type { ApprovalView, Query } from '../../client/index.ts';
import { APPROVAL_STATUSES } from '../../model/contract/approvals.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { approverTexts } from '../../model/display/approvals.ts';
import { approvalLines, approvalTable } from '../approvals/render.ts';
import { endingOf } from '../approvals/words.ts';
import { CliError } from '../failures.ts';
import { messageOption, yesOption } from '../options.ts';
import { green, indented, type Line, yellow } from '../output/text.ts';
import { confirm } from '../prompts.ts';
import type { Session } from '../session.ts';

type ListOptions = Pick<Query<'listApprovals'>, 'status'>;

interface DecisionOptions {
  message?: string;
  yes?: boolean;
}

async function list(session: Session, { status = 'pending' }: ListOptions): Promise<void> {
  const items: ApprovalView[] = [];
  for await (const each of (await session.client()).approvals({ status, limit: LIMITS.pageSize })) items.push(each);
  const nothing = status === 'any' ? 'No request has needed a second person.' : `No request is ${status}.`;
  session.result({ items }, items.length > 0 ? approvalTable(items, session.host.now()) : [nothing]);
}

async function show(session: Session, id: string, { status }: ListOptions): Promise<void> {
  if (status !== undefined) throw new CliError('Give either an id or --status, not both.');
  const approval = await (await session.client()).getApproval(id);
  session.result(approval, approvalLines(approval, session.host.now()));
}

function nextStepLines(approval: ApprovalView): Line[] {
  const { status, resource, operation } = approval;
  if (status === 'pending') {
    const recorded = yellow('Your approval is recorded. It still needs another approver, since each rule needs one:');
    return [recorded, ...indented(approverTexts(approval))];
  }
  const work = operation ? `Operation ${operation} on ${resource} carries it out.` : 'It needed no work in the cloud.';
  return [[green('Approved. '), work]];
}

/** It does not follow the operation, which an approver may have no right to read. */
async function approve(session: Session, id: string, options: DecisionOptions): Promise<void> {
  const client = await session.client();
  const asked = await client.getApproval(id);
  if (asked.status === 'rejected' || asked.status === 'lapsed') throw new CliError(endingOf(asked));
  session.narrator.print(approvalLines(asked, session.host.now()));
  if (asked.status === 'pending')
    await confirm(session, `Approve this ${asked.request} of ${asked.resource}?`, options);
  const reply = await client.approve(id, { message: options.message });
  const { approval } = reply;
  if (approval.status === 'rejected' || approval.status === 'lapsed') throw new CliError(endingOf(approval));
  session.result(reply, ['', ...nextStepLines(approval)]);
}

async function reject(session: Session, id: string, { message }: DecisionOptions): Promise<void> {
  const reply = await (await session.client()).reject(id, { message });
  session.result(reply, [endingOf(reply.approval), `It has changed nothing of ${reply.approval.resource}.`]);
}

export function register(program: Command, session: Session): void {
  const status = new Option('--status <status>', 'list these instead of the pending ones');
  program
    .command('approvals')
    .description('List the requests that wait for a second person, or show one with its plan')
    .argument('[id]', 'one request')
    .addOption(status.choices([...APPROVAL_STATUSES, 'any']))
    .action((id: string | undefined, options: ListOptions) =>
      id === undefined ? list(session, options) : show(session, id, options),
    );
  program
    .command('approve')
    .description("Show someone else's request with its plan, ask, and approve it")
    .argument('<id>', 'the request')
    .addOption(messageOption())
    .addOption(yesOption())
    .action((id: string, options: DecisionOptions) => approve(session, id, options));
  program
    .command('reject')
    .description('Reject a request that waits for a second person, or withdraw your own')
    .argument('<id>', 'the request')
    .addOption(messageOption())
    .action((id: string, options: DecisionOptions) => reject(session, id, options));
}
