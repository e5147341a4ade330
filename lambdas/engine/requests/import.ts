import type { DestructionView } from '../../../model/contract/views.ts';
import { isSameManifest } from '../../../model/manifest/defaults.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import type { Authority } from '../../store/records/authority.ts';
import type { Resource } from '../../store/records/resource.ts';
import { living } from '../../store/records/resource.ts';
import { admit } from '../admission/gate.ts';
import { requireApproval } from '../admission/second-person.ts';
import type { Caller } from '../caller.ts';
import { readSituation } from '../decision/situation.ts';
import { beginOperation, timeoutFor } from '../lifecycle/operation.ts';
import { joinParents } from '../lifecycle/parents.ts';
import { Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';
import { recordApply } from './edits.ts';
import { lossesLater } from './losses.ts';
import { destructionsOf } from './preview/destroys.ts';
import { EMPTY_PLAN } from './preview/plan-view.ts';
import type { Submission } from './proposal.ts';
import { newParents, propose, refuseIfDeleting } from './proposal.ts';
import { Refusal } from './refusal.ts';
import { permitOrRefuse } from './review.ts';
import type { Accepted } from './transaction.ts';
import { transact } from './transaction.ts';

function isSameImport(old: Resource, { kind, manifest }: Submission): boolean {
  const { external_id = '', spec } = manifest;
  const again = { ...manifest, spec: Object.keys(spec).length > 0 ? spec : old.manifest.spec };
  const sameObject = old.incarnation?.externalId?.toLowerCase() === external_id.toLowerCase();
  return sameObject && isSameManifest(shapeOf(kind.schema), old.manifest, again);
}

/** Importing an object again under the name that it has changes nothing. */
export function importResource(services: Services, submission: Submission, caller: Caller): Promise<Accepted> {
  const { name } = submission.manifest;
  return transact(services, name, caller, async (stored) => {
    const old = living(stored);
    refuseIfDeleting(old);
    if (old && isSameImport(old, submission)) return old;
    if (old) {
      throw new Refusal(
        'conflict',
        `There is already a resource called ${name}. Apply a manifest to change it, or import under another name.`,
      );
    }
    const proposal = await propose(services, stored, submission, caller);
    const { provider, candidate: resource } = proposal;
    const authority: Authority = { type: 'import' };
    const admission = await admit(services, provider, {
      checkpoint: 'request',
      resource,
      authority,
      action: 'nothing',
    });
    const permit = permitOrRefuse(admission);
    const { kind } = provider;
    await requireApproval(services, caller, {
      request: 'import',
      kind,
      before: undefined,
      after: resource,
      losses: lossesLater(services, kind, undefined, resource),
      plan: async () => ({
        ...EMPTY_PLAN,
        purpose: 'import',
        adopts: resource.manifest.external_id,
        destroys: await destroyedAfterImport(services, resource),
      }),
    });
    beginOperation(services, permit, {
      type: 'import',
      cause: 'request',
      purpose: 'import',
      requested_by: caller.name,
      timeout: timeoutFor(provider.kind, resource, 'update'),
    });
    recordApply(services, proposal, caller);
    await joinParents(services, resource, newParents(proposal));
    return resource;
  });
}

export async function destroyedAfterImport(services: Services, resource: Resource): Promise<DestructionView[]> {
  const provider = await Provider.of(services, resource);
  const situation = await readSituation(services, provider, resource, { type: 'import' }, { source: 'record' });
  return destructionsOf(services, situation, undefined);
}
