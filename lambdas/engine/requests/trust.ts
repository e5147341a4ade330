import { kindsOn, loadKind } from '../../../clouds/registry.ts';
import type { Account } from '../../../model/accounts.ts';
import type { TrustView } from '../../../model/contract/accounts.ts';
import { writerRoleBeside } from '../../../model/contract/deployment.ts';
import { claimsOf, tokenFor } from '../provider/sign-in.ts';
import type { Services } from '../services.ts';

/** The account need not be configured: Azure's client ids exist only once the trust is set up. */
export async function describeTrust(services: Services, cloud: Account['cloud'], name: string): Promise<TrustView> {
  const account = services.accounts.find((each) => each.cloud === cloud && each.name === name);
  const { keyless } = (await loadKind(kindsOn(cloud)[0] ?? '')).cloud;
  // Read from a real token, which also shows that AWS will issue one.
  const token = await tokenFor(services, 'reader', account?.federation?.audience ?? keyless.audience);
  const { issuer, subject, audience } = claimsOf(token);
  const writer = account?.read_only ? undefined : writerRoleBeside(subject);
  return {
    cloud,
    account: name,
    issuer,
    audience,
    subjects: { reader: subject, writer },
    federation: account?.federation,
  };
}
