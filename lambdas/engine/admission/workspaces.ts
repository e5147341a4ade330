/** Whether a request may touch a resource at all, by the workspace that it comes from. */
import type { WorkspaceView } from '../../../model/contract/views.ts';
import type { Resource } from '../../store/records/resource.ts';
import { readWorkspace, writeWorkspace } from '../../store/workspaces.ts';
import type { Caller } from '../caller.ts';
import { Refusal } from '../requests/refusal.ts';
import { iso, type Services } from '../services.ts';
import { Access } from './access.ts';

function refuseIfOlder(revision: number, seen: WorkspaceView | undefined): void {
  if (!seen || revision >= seen.revision) return;
  throw new Refusal(
    'stale-revision',
    `Revision ${revision} is older than ${seen.revision}, which the workspace ${seen.name} has seen. Apply the newer one. ` +
      'If this is the newest, the checkout may be shallow, or see "drover workspace reset".',
  );
}

export async function refuseIfStale(services: Services, { workspace, revision }: Caller): Promise<void> {
  if (workspace !== undefined && revision !== undefined)
    refuseIfOlder(revision, (await readWorkspace(services, workspace))?.value);
}

/** An apply takes a resource that has no workspace, and a prune does not. A request that names none may do anything. */
export function refuseIfForeign(
  services: Services,
  caller: Caller,
  resource: Resource | undefined,
  prunes = false,
): void {
  const { workspace, takesOver } = caller;
  const owner = resource?.workspace?.name;
  if (!resource || workspace === undefined || owner === workspace) return;
  if (prunes) throw new Refusal('other-workspace', `${resource.name} does not belong to the workspace ${workspace}.`);
  if (owner === undefined) return;
  if (takesOver) {
    new Access(services, caller).require('workspaces', owner);
    return;
  }
  throw new Refusal(
    'other-workspace',
    `${resource.name} belongs to the workspace ${owner}. To move it to ${workspace}, add --take-over (?take_over=true).`,
  );
}

/** Refuses a revision that is older than the workspace has seen, and otherwise makes it the one to beat. */
export async function raiseRevision(
  services: Services,
  name: string,
  revision: number,
  caller: Caller,
): Promise<WorkspaceView> {
  for (;;) {
    const seen = await readWorkspace(services, name);
    refuseIfOlder(revision, seen?.value);
    if (seen?.value.revision === revision) return seen.value;
    const raised = { name, revision, caller: caller.name, at: iso(services.now()) };
    if (await writeWorkspace(services, seen, raised)) return raised;
  }
}
