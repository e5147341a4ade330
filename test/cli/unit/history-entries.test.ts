import { expect, it } from 'vitest';
import { historyLines } from '../../../cli/output/history.ts';
import { plain } from '../../../cli/output/text.ts';
import { inHours, NOW } from './views.ts';

const linesOf = (fields) =>
  historyLines([{ id: '1', event: 'apply', summary: 'Applied.', caller: 'ann', at: inHours(-2), ...fields }], NOW).map(
    plain,
  );

it('shows each kind of edit, and counts those that are not listed', () => {
  const edits = [
    { path: 'ttl', from: null, to: '2h' },
    { path: 'tags.team', from: 'data', to: null },
    { path: 'size', from: 2, to: 0 },
    { path: 'password', from: { secret: 'ssh' }, to: { secret: 'ssh' } },
    { path: 'script', from: 'echo…', to: 'echo…' },
  ];
  expect(linesOf({ resource: 'lake', revision: 0, edits, more_edits: 3 })).toEqual([
    '2027-01-04 07:00 UTC (2h ago)  lake: Applied.',
    '    by ann, revision 0',
    '    + ttl: "2h"',
    '    - tags.team: "data"',
    '    ~ size: 2 → 0',
    '    ~ password: { secret: "ssh" } (new version)',
    '    ~ script: "echo…" (differs further on)',
    '    and 3 more fields',
  ]);
});
