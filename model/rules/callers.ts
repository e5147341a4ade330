import type { Rules } from './schema.ts';

/** API Gateway names a caller by an IAM ARN or, for a role, by the STS ARN of the session, which has no path. */

const SESSION = /^arn:(?<partition>[\w-]+):sts::(?<account>\d{12}):assumed-role\/(?<role>[^/]+)\/(?<session>[^/]+)$/;
const ROLE_PATH = /(?<=:role\/).*\//;
const PATTERN =
  /^arn:[\w-]+:(iam::(\d{12}|\*):(root|\*|(role|user)\/\S+)|sts::(\d{12}|\*):(assumed-role\/[^\s/]+\/[^\s/]+|federated-user\/\S+))$/;

/** Only `*` is special, and it stands for any text. */
export function matches(pattern: string, text: string): boolean {
  const literals = pattern.split('*').map((literal) => literal.replace(/\W/g, '\\$&'));
  return new RegExp(`^${literals.join('.*')}$`, 's').test(text);
}

export function whyNotCallerPattern(pattern: string): string | undefined {
  if (pattern === '*') return undefined;
  if (!PATTERN.test(pattern))
    return 'must be the ARN of a role or a user, such as arn:aws:iam::111122223333:role/risk-*';
  const role = pattern.split(':role/')[1];
  return role?.includes('/') && role.includes('*')
    ? "has a path, which a role's sessions do not show; match the roles by their names alone, as in role/risk-*"
    : undefined;
}

/** The role behind a session, or else the caller itself. */
function principalOf(caller: string): string {
  const { partition, account, role } = SESSION.exec(caller)?.groups ?? {};
  return role ? `arn:${partition}:iam::${account}:role/${role}` : caller.replace(ROLE_PATH, '');
}

/** A role's pattern never sees the session's name, which the caller chooses. */
export function isAmong(patterns: string[] | undefined, caller: string): boolean {
  return (patterns ?? []).some((pattern) =>
    pattern.includes(':sts::')
      ? matches(pattern, caller)
      : matches(pattern.replace(ROLE_PATH, ''), principalOf(caller)),
  );
}

/** Whether one person could be behind both. Two sessions differ by their names only where those are `trusted`. */
export function isSamePerson(trusted: string[], one: string, other: string): boolean {
  const [first, second] = [one, other].map((caller) => SESSION.exec(caller)?.groups?.session?.toLowerCase());
  // An untrusted session with a trusted person's name is most likely that person.
  if (first !== undefined && first === second && [one, other].some((caller) => isAmong(trusted, caller))) return true;
  if (principalOf(one) !== principalOf(other)) return false;
  return !first || !second || ![one, other].every((caller) => isAmong(trusted, caller));
}

/** A resource that several teams have counts for the first, so that nothing is counted twice. */
export function teamOf(rules: Pick<Rules, 'teams'> | undefined, resource: string): string | undefined {
  return rules?.teams?.find(({ resources }) => resources.some((pattern) => matches(pattern, resource)))?.name;
}
