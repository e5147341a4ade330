import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ACTIONS } from '../../clouds/tencentcloud/client/actions.ts';
import { SWITCHES } from '../../simulators/tencentcloud/switches.ts';

const page = readFileSync('docs/clouds/tencent-tke.md', 'utf8');

test('the documented policy allows exactly the calls that the client can make, with the reads first', () => {
  const [, policy] = [...page.matchAll(/```json\n(.*?)```/gs)].map(([, json]) => JSON.parse(json));
  const calls = Object.entries(ACTIONS).map(([name, { product }]) => `${product}:${name}`);
  const reads = calls.filter((call) => /:(Describe|InquiryPrice)/.test(call));
  const writes = calls.filter((call) => !reads.includes(call));
  expect(policy.statement.map(({ action }) => action.sort())).toEqual([reads.sort(), writes.sort()]);
});

test('every switch is documented with its default', () => {
  const rows = [...page.matchAll(/^\| `(tencentcloud\.\w+)` \| (\w+) /gm)].map(([, name, usual]) => [name, usual]);
  expect(rows).toEqual(Object.entries(SWITCHES).map(([name, each]) => [name, String(each.default) || 'none']));
});
