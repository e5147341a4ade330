import { describe, expect, it } from 'vitest';
import { plain } from '../../../cli/output/text.ts';
import { needsConsent } from '../../../cli/plans/planning.ts';
import { renderChangeset } from '../../../cli/plans/render.ts';
import { whyStale } from '../../../cli/plans/staleness.ts';
import { headline } from '../../../model/display/plans.ts';
import { call, inHours, NOW, plan, planned } from './views.ts';

const destroy = (cause, hours = undefined) => ({ cause, at: hours ? inHours(hours) : null, summary: `By ${cause}.` });
const TTL = { path: 'ttl', from: null, to: '8h' };

describe('the headline of a plan', () => {
  it.each([
    [{}, 'is up to date'],
    [{ changes: [TTL] }, 'will change in Drover only'],
    [{ changes: [TTL], destroys: [destroy('expiry', 8)] }, 'gets new settings, and will expire in 8h'],
    [{ action: 'update', purpose: 'sleep', destroys: [destroy('sleep')] }, 'will sleep now: its object is deleted'],
    [{ changes: [TTL], purpose: 'expire', destroys: [destroy('expiry')] }, 'will expire now: it is deleted'],
    [{ action: 'create', purpose: 'wake' }, 'will wake as a new object'],
    [{ action: 'update', purpose: 'replace' }, 'must be replaced: deleted and built again'],
    [{ action: 'replace', destroys: [destroy('replace')] }, 'must be replaced: deleted and built again'],
    [{ action: 'update', destroys: [destroy('shrink')] }, 'will be updated in place, and will shrink now'],
    [{ adopts: 'c-1', purpose: 'import', destroys: [destroy('sleep', 2)] }, 'will be adopted, and will sleep in 2h'],
    [
      {
        action: 'create',
        destroys: [destroy('shrink', 1), destroy('shrink', 2), destroy('sleep', 3), destroy('expiry', 48)],
      },
      'will be created, and will shrink in 1h, sleep in 3h and expire in 2d',
    ],
    [{ destroys: [destroy('migrate', 1)] }, 'is up to date, and will migrate in 1h'],
  ])('for %j is "%s"', (fields, words) => {
    expect(headline(plan(fields), NOW)).toBe(words);
  });

  it('asks for consent only where the action does', () => {
    expect(needsConsent(planned({ action: 'replace', purpose: 'replace' }))).toBe(true);
    expect(needsConsent(planned({ action: 'update', purpose: 'replace' }))).toBe(false);
  });
});

it('lists all that a plan destroys under its headline, and names it again at the end', () => {
  const plans = [
    planned({ action: 'update', changes: [TTL], destroys: [destroy('shrink'), destroy('expiry', 8)] }),
    planned({ destroys: [destroy('sleep', 11)] }, 'idle'),
  ];
  expect(renderChangeset({ plans, removals: [], problems: [], notes: [] }, NOW).map(plain)).toEqual([
    '~ lake (kind) will be updated in place, and will shrink now and expire in 8h',
    '    Destroys:',
    '      now, shrink: By shrink.',
    '      2027-01-04 17:00 UTC (in 8h), expiry: By expiry.',
    '    + ttl: "8h"',
    '',
    '= idle (kind) is up to date, and will sleep in 11h',
    '    Destroys:',
    '      2027-01-04 20:00 UTC (in 11h), sleep: By sleep.',
    '',
    'Plan: 1 to update, 1 unchanged.',
    'Destroys now: lake (shrink).',
    'Destroys later: lake (expiry).',
  ]);
});

describe('a saved plan, set against a new one', () => {
  const shrink = (id) => ({ ...call('Shrink', true), id });
  const password = { path: 'password', from: { secret: 'p' }, to: { secret: 'p' } };
  const FIRST_RELEASE = { destroys: undefined, secret_versions: undefined };

  it.each([
    ['nothing has changed', { secret_versions: { p: '1' } }, { secret_versions: { p: '1' } }],
    ['there is a harmless call more', {}, { steps: [call('Tag')] }],
    ['there is a destructive call less', { steps: [shrink('a'), shrink('b')] }, { steps: [shrink('b')] }],
    ['a later destruction has moved', { destroys: [destroy('sleep', 1)] }, { destroys: [destroy('sleep', 25)] }],
    ['it had expired, and still has', { expired: true }, { expired: true }],
    [
      'it names no versions, and listed the new password',
      { ...FIRST_RELEASE, changes: [password] },
      { changes: [password] },
    ],
    [
      'it names no destruction, but its call',
      { ...FIRST_RELEASE, steps: [shrink('a')] },
      { steps: [shrink('a')], destroys: [destroy('shrink')] },
    ],
  ])('stands if %s', (_, saved, fresh) => {
    expect(whyStale(planned(saved), planned(fresh))).toEqual([]);
  });

  it.each([
    [{}, { etag: '"2-a"' }, 'It has changed'],
    [{}, { etag: undefined }, 'It has changed'],
    [{ etag: undefined }, { etag: undefined, expired: true }, 'It has changed'],
    [{ secret_versions: { p: '1', q: '1' } }, { secret_versions: { p: '2', q: '1' } }, 'The secret p has changed'],
    [FIRST_RELEASE, { changes: [password] }, 'The secret at password has changed'],
    [{ steps: [shrink('a')] }, { steps: [shrink('b')] }, 'did not list (Call Shrink)'],
    [{ destroys: [destroy('expiry', 1)] }, { destroys: [destroy('expiry')] }, 'did not list (By expiry)'],
  ])('is stale if %j has become %j', (saved, fresh, reason) => {
    expect(whyStale(planned(saved), planned(fresh))).toEqual([expect.stringContaining(reason)]);
  });
});
