import { describe, expect, it } from 'vitest';
import { bulletinsOf, progressVerb } from '../../../cli/operations/bulletins.ts';
import { operationLines, operationTable } from '../../../cli/output/operation-details.ts';
import { plain } from '../../../cli/output/text.ts';
import { call, NOW, operation, step } from './views.ts';

const progress = (fields) => bulletinsOf(operation(fields), NOW).map(({ line }) => plain(line));
const details = (fields) => operationLines(operation(fields), NOW).map(plain).join('\n');
const row = (fields) => plain(operationTable([operation(fields)], NOW)[1]);

it.each([
  [{ purpose: 'replace' }, 'Replacing', 'Replaced', 'replace'],
  [{ purpose: 'sleep' }, 'Going to sleep', 'Put to sleep', 'sleep'],
  [{ purpose: 'wake', type: 'create' }, 'Waking', 'Woken', 'wake'],
  [{ purpose: 'expire', type: 'delete' }, 'Expiring', 'Expired and deleted', 'expire'],
  [{ purpose: 'update', cause: 'drift' }, 'Mending drift', 'Mended', 'update'],
  [{ purpose: 'sleep', type: 'create', steps: [] }, 'Going to sleep', 'Stored, with nothing to build,', 'sleep'],
  [{ cause: 'sleep' }, 'Going to sleep', 'Put to sleep', 'sleep'],
  [{ cause: 'expiry', type: 'delete' }, 'Expiring', 'Expired and deleted', 'expire'],
  [{ type: 'delete', steps: [], kept: ['c-1'] }, 'Forgetting', 'Forgotten', 'forget'],
])('an operation with %j is "%s", then "%s", and in the history "%s"', (fields, doing, done, purpose) => {
  expect(progress(fields)[0]).toBe(`${doing} (operation op1)`);
  expect(progress(fields)).toContain(`${done} in 1h`);
  expect(row(fields).split(/ +/)[1]).toBe(purpose);
});

describe('an operation that stopped', () => {
  const stopped = { status: 'failed', error: { message: 'Past its deadline.' } };

  it('lists the calls that it did not make', () => {
    const fields = { ...stopped, calls_not_made: [call('Tag'), call('Shrink', true)] };
    expect(progress(fields).slice(-3)).toEqual([
      'Failed after 1h: Past its deadline.',
      'Not done: Call Tag (Tag)',
      'Not done: Call Shrink (Shrink)  destructive',
    ]);
    expect(details(fields)).toContain('Calls not made\n  Call Tag (Tag)\n  Call Shrink (Shrink)  destructive');
  });

  it('shows a call of unknown outcome as neither failed nor running, on a terminal too', () => {
    const fields = {
      ...stopped,
      steps: [step({ status: 'running', outcome: 'unknown', error: { message: 'Reset.' } })],
    };
    const line = '? Call Grow (Grow)  outcome unknown: it may or may not take effect';
    const lasting = bulletinsOf(operation(fields), NOW).filter(({ transient }) => !transient);
    expect(lasting.slice(1, 3).map((each) => plain(each.line))).toEqual([line, 'No clear answer: Reset.']);
    expect(details(fields)).toContain(line);
  });

  it('says that an accepted call outlived it', () => {
    expect(details({ ...stopped, steps: [step({ status: 'running' })] })).toContain(
      'had not ended when the operation did',
    );
  });
});

it.each([
  [{}, 'Updating', 'running'],
  [{ message: 'On hold by ann: audit' }, 'Waiting on a hold', 'waiting on a hold'],
  [{ cancelled_by: 'bob' }, 'Cancelling', 'being cancelled'],
])('a running operation with %j is "%s"', (fields, activity, status) => {
  const running = { status: 'running', ...fields };
  expect(progressVerb(operation(running))).toBe(activity);
  expect(row(running)).toContain(`  ${status}  `);
});
