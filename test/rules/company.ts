import type { ApprovalPending } from '../../client/index.ts';
import { Bed, type BedOptions } from '../bed/bed.ts';
import { lake } from '../bed/examples.ts';

const role = (name: string) => `arn:aws:iam::111122223333:role/${name}`;
export const session = (name: string, person = 'ci') => `arn:aws:sts::111122223333:assumed-role/${name}/${person}`;

export const TEAMS = {
  admins: [role('platform')],
  readers: [role('audit')],
  teams: [
    {
      name: 'risk',
      callers: [role('risk-*')],
      resources: ['risk-*'],
      secrets: ['risk-*'],
      accounts: ['default', 'risk-prod'],
    },
    {
      name: 'ads',
      callers: [role('ads-*')],
      resources: ['ads-*'],
      secrets: ['ads-*'],
      accounts: ['default', 'ads-prod'],
    },
  ],
};
export const SRE_APPROVES = { when: 'name.contains("-prod-") && destroys', approvers: [role('sre')] };
export const PROD = 'risk-prod-lake';

/** The example lake, under this name in Drover and in the cloud. */
export const lakeCalled = (name: string, edits = {}, settings = {}) =>
  lake({ cluster_name: name, ...edits }, { name, ...settings });

/** A bed with two teams, and a client for each sort of caller. `bed.api` is an admin's. */
export async function company(rules: object = {}, options: BedOptions = {}) {
  const accounts = ['risk-prod', 'ads-prod'].map((name) => ({ name, cloud: 'alicloud' as const }));
  const withAdmin = (given: object) => ({
    ...TEAMS,
    admins: [...TEAMS.admins, 'arn:aws:iam::123456789012:user/operator'],
    ...given,
  });
  const bed = await Bed.open({ shortestWait: 120, sweepSeconds: 0, accounts, rules: withAdmin(rules), ...options });
  const [risk, ads, audit, sre, outsider] = ['risk-dev', 'ads-dev', 'audit', 'sre', 'intern'].map((name) =>
    bed.as(session(name)),
  );
  return { bed, risk, ads, audit, sre, outsider, setRules: (given: object) => bed.setRules(withAdmin(given)) };
}

/** The approval that a request waits for. It throws if the request did not wait. */
export function pending(request: Promise<unknown>) {
  return request.then(
    () => Promise.reject(new Error('It needed no approval.')),
    (error: ApprovalPending) => error.approval ?? Promise.reject(error),
  );
}
