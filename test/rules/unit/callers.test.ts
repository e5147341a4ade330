import { expect, it } from 'vitest';
import { isAmong, isSamePerson, whyNotCallerPattern } from '../../../model/rules/callers.ts';

const iam = (rest) => `arn:aws:iam::111122223333:${rest}`;
const sts = (rest) => `arn:aws:sts::111122223333:assumed-role/${rest}`;

it.each([
  [iam('role/risk-*'), sts('risk-ci/run-7'), true],
  [iam('role/risk-*'), iam('role/risk-ci'), true],
  [iam('role/teams/risk-ci'), sts('risk-ci/run-7'), true],
  [iam('role/risk-*'), sts('ads/risk-ci'), false],
  [iam('role/*-prod'), sts('intern/i-am-prod'), false],
  [iam('role/risk'), sts('risky/run'), false],
  [iam('role/risk.ci'), sts('risk-ci/run'), false],
  [iam('role/risk-*'), iam('user/risk-ci'), false],
  [iam('role/risk-*'), 'arn:aws:sts::999999999999:assumed-role/risk-ci/run', false],
  ['arn:aws:iam::*:role/risk-*', 'arn:aws:sts::999999999999:assumed-role/risk-ci/run', true],
  [sts('sso/ann@example.com'), sts('sso/ann@example.com'), true],
  [sts('sso/ann@example.com'), sts('sso/bob@example.com'), false],
  [iam('user/data/*'), iam('user/data/ann'), true],
  ['*', sts('anyone/at-all'), true],
])('%s against %s is %s', (pattern, caller, expected) => {
  expect(whyNotCallerPattern(pattern)).toBeUndefined();
  expect(isAmong([pattern], caller)).toBe(expected);
});

it.each(['risk-*', '*risk*', 'arn:aws:iam::1111:role/risk', iam('group/risk'), iam('role/teams/*'), sts('risk')])(
  '%s is no pattern',
  (pattern) => {
    expect(whyNotCallerPattern(pattern)).toEqual(expect.any(String));
  },
);

it.each([
  [sts('sre/ann'), sts('sre/bob'), true],
  [sts('sre/ann'), iam('role/sre'), true],
  [sts('sre/ci'), sts('risk/ci'), false],
  [iam('user/ann'), iam('user/bob'), false],
  [iam('user/ann'), iam('user/ann'), true],
  [sts('sso-sre/ann'), sts('sso-sre/bob'), false],
  [sts('sso-sre/ann'), sts('sso-risk/Ann'), true],
  [sts('sso-sre/ann'), sts('risk/ann'), true],
])('%s and %s may be one person: %s', (one, other, expected) => {
  const trusted = [iam('role/sso-*')];
  expect([isSamePerson(trusted, one, other), isSamePerson(trusted, other, one)]).toEqual([expected, expected]);
});
