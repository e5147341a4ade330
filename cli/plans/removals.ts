/** Deleting resources, for `delete` and for `--prune`. */
import type { DeleteOptions, DroverClient, RemovalPlanView, ResourceView } from '../../client/index.ts';
import { loadKind } from '../../clouds/registry.ts';
import { etagOf } from '../../model/contract/etag.ts';
import { parentNames } from '../../model/spec/references.ts';
import { shapeOf } from '../../model/spec/shape.ts';
import { inOrder } from '../manifests/order.ts';
import type { Job } from '../operations/jobs.ts';

export interface Removal {
  name: string;
  kind: string;
  /** Its `etag` ties the delete to the resource that was shown, and not to whichever has its name by then. */
  plan: RemovalPlanView;
  /** The object stays in the cloud. */
  kept: boolean;
  /** Its dependants, which go first. */
  after: string[];
}

export interface PlannedRemoval extends Omit<Removal, 'after'> {
  parents: string[];
}

export async function planRemoval(
  client: DroverClient,
  resource: ResourceView,
  { keep = false, ...options }: DeleteOptions,
): Promise<PlannedRemoval> {
  const { name, kind, policy } = resource;
  // Forgetting has to work when the cloud cannot be reached, so it is not planned against it.
  const plan = keep ? { steps: [], destroys: [], warnings: [] } : await client.planDelete(name, options);
  return {
    name,
    kind,
    plan: { ...plan, etag: etagOf(resource) },
    kept: keep || policy.on_delete === 'keep',
    parents: parentNames(shapeOf((await loadKind(kind)).schema), resource.spec),
  };
}

export function dependantsFirst(removals: PlannedRemoval[]): Removal[] {
  const dependantsOf = ({ name, plan }: PlannedRemoval): string[] =>
    removals
      .filter((each) => each.parents.includes(name) || plan.dependants?.includes(each.name))
      .map((each) => each.name);
  return inOrder(removals.map((each) => ({ ...each, after: dependantsOf(each) }))).ordered;
}

export function removalJob(client: DroverClient, { name, after, plan }: Removal, options: DeleteOptions): Job {
  return {
    name,
    after,
    send: async () => (await client.deleteResource(name, { ...options, etag: plan.etag })).operation,
  };
}
