import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { draftOf } from '../../console/editor/drafts.ts';
import { reviewManifest } from '../../console/editor/review.ts';
import { executionUrl } from '../../console/operation/execution.ts';
import { fieldRows } from '../../console/resource/field-rows.ts';
import { stretchesOf } from '../../console/resource/week.ts';
import { Bed } from '../bed/bed.ts';
import { WHOLE_EXAMPLES } from '../bed/example-files.ts';

const ONE_TEAM = { teams: [{ name: 'all', callers: ['*'], resources: ['*'], secrets: ['*'], accounts: ['*'] }] };

test.each(WHOLE_EXAMPLES)("the editor's text for a stored %s plans no change", async (file) => {
  const bed = await Bed.open({ shortestWait: 300, sweepSeconds: 0, rules: ONE_TEAM });
  const text = readFileSync(`examples/${file}`, 'utf8');
  for (const name of new Set(text.match(/(?<={ secret: )[\w-]+/g))) await bed.api.putSecret(name, 'Dummy-password-1');
  for (const document of parseAllDocuments(text)) {
    const manifest = document.toJS();
    await bed.apply(manifest, { workspace: 'git' });
    const { text: shown, base } = draftOf(await bed.api.getResource(manifest.name));
    const review = await reviewManifest(bed.api, parse(shown), base);
    expect(review).toMatchObject({ outcome: 'planned', plan: { action: 'none', changes: [] } });
  }
});

test('list items are paired by key, and only what the engine calls drift is marked', () => {
  const group = (name, count) => ({ name, count });
  const resource = {
    spec: { location: 'West Europe', groups: [group('a', 1), group('b', 2)], password: { secret: 'p' } },
    observed: { location: 'westeurope', groups: [group('b', 3), group('a', 1)] },
    policy: { ignore: ['groups.a.count'] },
    status: { drift: [{ path: 'groups.b' }] },
  };
  expect(
    fieldRows(resource, { groups: 'name' }).map(({ path, declared, observed, note }) => [
      path,
      declared,
      observed,
      note,
    ]),
  ).toEqual([
    ['location', 'West Europe', 'westeurope', undefined],
    ['groups.a.name', 'a', 'a', undefined],
    ['groups.a.count', 1, 1, 'ignored'],
    ['groups.b.name', 'b', 'b', undefined],
    ['groups.b.count', 2, 3, 'drifted'],
    ['password', { secret: 'p' }, undefined, undefined],
  ]);
});

describe("the week's strip", () => {
  const HOUR = 3_600_000;
  const at = (hours, state) => ({ at: new Date(hours * HOUR).toISOString(), state });
  const drawn = (transitions) =>
    stretchesOf({ transitions, awake: true }, 0).map(({ state, to }) => `${state} ${to / HOUR}`);

  test('joins firings that change nothing, and ends after seven days', () => {
    const transitions = [at(1, 'present'), at(10, 'absent'), at(20, 'present'), at(100, 'expired'), at(200, 'absent')];
    expect(drawn(transitions)).toEqual(['present 10', 'absent 20', 'present 100', 'expired 168']);
  });

  test('does not guess past the last firing of a list that was cut', () => {
    const hourly = Array.from({ length: 60 }, (_, index) => at(index + 1, index % 2 ? 'present' : 'absent'));
    expect(drawn(hourly).slice(-2)).toEqual(['absent 60', 'unknown 168']);
  });
});

test("only an execution's ARN makes a link, which goes to its partition's console", () => {
  const arn = 'arn:aws-cn:states:cn-north-1:123456789012:execution:Update:a-1';
  expect(executionUrl(arn)).toBe(
    `https://console.amazonaws.cn/states/home?region=cn-north-1#/v2/executions/details/${arn}`,
  );
  for (const other of ['javascript:alert(1)', arn.replace('aws-cn', 'x'), `${arn}/"`]) {
    expect(executionUrl(other)).toBeUndefined();
  }
});
