/** The parts that every cloud's Terraform for `drover trust` has. */
import type { TrustView } from '../../model/contract/accounts.ts';
import type { Identity, Permissions } from '../../model/federation.ts';

export const quoted = (text: string): string => JSON.stringify(text).replace(/([$%])\{/g, '$1$1{');

/** Lines of `name = value`, aligned as `terraform fmt` does it. */
function assignments(values: Record<string, string>, indent: string): string {
  const width = Math.max(...Object.keys(values).map((name) => name.length));
  return Object.entries(values)
    .map(([name, value]) => `${indent}${name.padEnd(width)} = ${value}`)
    .join('\n');
}

export const identitiesOf = ({ subjects }: TrustView): Identity[] =>
  subjects.writer === undefined ? ['reader'] : ['reader', 'writer'];

/** `local.issuer`, `local.audience`, and `local.roles`, which has a name, a subject and actions for each identity. */
export function locals(trust: TrustView, { read, write }: Permissions, nameOf: (identity: Identity) => string): string {
  const roles = identitiesOf(trust).map((identity) => {
    const actions = identity === 'reader' ? read : [...read, ...write];
    return `    ${identity} = {
      name    = ${quoted(nameOf(identity))}
      subject = ${quoted(trust.subjects[identity] ?? '')}
      actions = [
${actions.map((action) => `        ${quoted(action)},`).join('\n')}
      ]
    }`;
  });
  return `locals {
  issuer   = ${quoted(trust.issuer)}
  audience = ${quoted(trust.audience)}

  # Every role in the AWS account has this issuer, so each of these takes one subject only.
  roles = {
${roles.join('\n')}
  }
}`;
}

/** The account's `federation` block: these expressions, and whatever else it has been given already. */
export function federationOutput({ federation, subjects }: TrustView, expressions: Record<string, string>): string {
  const given = Object.entries(federation ?? {})
    .filter(([name]) => subjects.writer !== undefined || !name.startsWith('writer_'))
    .map(([name, value]) => [name, quoted(value)]);
  return `output "federation" {
  description = "The federation block of this account in Drover's config."
  value = {
${assignments({ ...Object.fromEntries(given), ...expressions }, '    ')}
  }
}`;
}
