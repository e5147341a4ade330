import { etagOf } from '../../model/contract/etag.ts';
import type { OperationView } from '../../model/contract/views.ts';
import { DURATION_RULE, secondsOf } from '../../model/manifest/duration.ts';
import { RESOURCE_NAME } from '../../model/spec/fields.ts';
import { asBlock } from '../../model/spec/paths.ts';
import { withParentsRenamed } from '../../model/spec/references.ts';
import { shapeOf } from '../../model/spec/shape.ts';
import type { Caller } from '../engine/caller.ts';
import { apply } from '../engine/requests/apply.ts';
import { cancel, noSuchOperation } from '../engine/requests/cancel.ts';
import { endRest, requestCheck } from '../engine/requests/check.ts';
import { destroyedAfterImport, importResource } from '../engine/requests/import.ts';
import { overrideState } from '../engine/requests/override.ts';
import { preview } from '../engine/requests/preview/preview.ts';
import type { Submission } from '../engine/requests/proposal.ts';
import { noSuchResource, Refusal, refuseFields, settingError } from '../engine/requests/refusal.ts';
import { previewRemoval, remove } from '../engine/requests/removal.ts';
import { abort, promote } from '../engine/requests/replacement.ts';
import { retry } from '../engine/requests/retry.ts';
import { roll } from '../engine/requests/roll.ts';
import type { Accepted } from '../engine/requests/transaction.ts';
import type { Services } from '../engine/services.ts';
import { listOperations, readOperation } from '../store/operations.ts';
import { isRemoved } from '../store/records/resource.ts';
import { readLiving } from '../store/resources.ts';
import { accessOf } from './access.ts';
import type { Actions, ApiRequest, Reply } from './action.ts';
import { checkManifest, parseManifest } from './input.ts';
import { readPage } from './resource-pages.ts';
import { readOne, viewOfAccepted } from './resource-views.ts';

const REMOVALS: (OperationView['purpose'] | undefined)[] = ['delete', 'forget', 'expire'];

const namesIn = (list: string): string[] =>
  list
    .split(',')
    .map((each) => each.trim())
    .filter(Boolean);

/** Whether an existing resource has to be built again shows only once its cloud has been read. */
async function submissionOf({ services, path, body }: Omit<ApiRequest, 'query'>): Promise<Submission> {
  const value = parseManifest(path.name, body);
  const names = [path.name, asBlock(value).renamed_from].filter((name) => typeof name === 'string');
  const found = await Promise.all(
    names.filter((name) => RESOURCE_NAME.test(name)).map((name) => readLiving(services, name)),
  );
  return checkManifest(path.name, value, found.some(Boolean) ? { building: false } : {});
}

/** A parent that has yet to be renamed is found under its old name. */
function beforeRenames(submission: Submission, renames: string): Submission {
  const { kind, manifest } = submission;
  const pairs = namesIn(renames).map((pair) => pair.split(':'));
  if (pairs.some((pair) => pair.length !== 2 || !pair.every((name) => RESOURCE_NAME.test(name))))
    throw new Refusal('bad-request', 'assume_renamed must be pairs of names, as OLD:NEW, joined by commas.');
  const formerNames = new Map(pairs.map(([from = '', to = '']) => [to, from]));
  return {
    ...submission,
    manifest: { ...manifest, spec: withParentsRenamed(shapeOf(kind.schema), manifest.spec, formerNames) },
  };
}

type Origin = Partial<
  Pick<ApiRequest<'putResource'>['query'], 'workspace' | 'revision' | 'take_over' | 'message' | 'fail_on_hold'>
>;

export function callerOf({ caller, query }: { caller: Caller; query: Origin }): Caller {
  const { workspace, revision, take_over, message, fail_on_hold } = query;
  if (workspace === undefined && (revision !== undefined || take_over))
    throw new Refusal('bad-request', `${take_over ? 'take_over' : 'revision'} needs a workspace.`);
  return { ...caller, workspace, revision, message, takesOver: take_over, failsOnHold: fail_on_hold };
}

async function applied(services: Services, { resource, operation }: Accepted): Promise<Reply<'putResource'>> {
  const view = await viewOfAccepted(services, resource);
  // Only a repeat meets a tombstone. One that asked for the delete, as a retry may, has got what it asked for.
  if (isRemoved(resource)) {
    if (!REMOVALS.includes(operation?.purpose)) {
      throw new Refusal('not-found', `This request was accepted before, and ${resource.name} has been deleted since.`);
    }
    view.status.phase = 'deleting';
  }
  return { status: operation ? 202 : 200, body: { resource: view, operation }, etag: etagOf(resource) };
}

function started({ resource, operation }: Accepted): Reply<'cancel'> {
  if (!operation) throw new Error(`No operation was started for ${resource.name}.`);
  return { status: 202, body: { operation } };
}

async function override(
  { services, path, caller, query }: ApiRequest<'wake'> | ApiRequest<'sleep'>,
  present: boolean,
): Promise<Reply<'wake'>> {
  const seconds = query.for === undefined ? undefined : secondsOf(query.for);
  if (query.for !== undefined && !seconds) throw new Refusal('bad-request', `for ${DURATION_RULE}.`);
  return applied(services, await overrideState(services, path.name, callerOf({ caller, query }), present, seconds));
}

export const RESOURCE_ACTIONS = {
  listResources: async ({ services, caller, query }) => ({
    status: 200,
    body: await readPage(services, accessOf({ services, caller }), query),
  }),

  async getResource({ services, path }) {
    const body = await readOne(services, path.name);
    return { status: 200, body, etag: etagOf(body) };
  },

  async putResource(request) {
    const { services, query } = request;
    const caller = callerOf(request);
    const approved =
      query.approve === undefined ? undefined : namesIn(query.approve).filter((id) => /^[0-9a-f]{16}$/.test(id));
    const secretVersions = query.secret_versions === undefined ? undefined : namesIn(query.secret_versions);
    const terms = {
      replace: query.replace,
      revive: query.revive,
      approved,
      secretVersions,
      failsOnHold: caller.failsOnHold,
    };
    const submission = { ...(await submissionOf(request)), rebuild: query.rebuild, onlyChanged: query.only_changed };
    return applied(services, await apply(services, { submission, caller, terms }));
  },

  deleteResource: async ({ services, path, caller, query }) =>
    started(await remove(services, path.name, callerOf({ caller, query }), query.keep)),

  async plan(request) {
    const { services, query } = request;
    const submission = {
      ...beforeRenames(await submissionOf(request), query.assume_renamed ?? ''),
      onlyChanged: query.only_changed,
      assume: namesIn(query.assume ?? ''),
      rebuild: query.rebuild,
    };
    return { status: 200, body: await preview(services, submission, callerOf(request), query.revive) };
  },

  planDelete: async ({ services, path, caller, query }) => ({
    status: 200,
    body: await previewRemoval(services, path.name, callerOf({ caller, query })),
  }),

  async importResource({ services, path, caller, body }) {
    const submission = await checkManifest(path.name, parseManifest(path.name, body), {
      building: false,
      specOptional: true,
    });
    if (submission.manifest.external_id === undefined) {
      throw refuseFields('invalid', [
        settingError('external_id', `is required; give an id such as ${submission.kind.externalId.example}`),
      ]);
    }
    const accepted = await importResource(services, submission, caller);
    const reply = await applied(services, accepted);
    return { ...reply, body: { ...reply.body, destroys: await destroyedAfterImport(services, accepted.resource) } };
  },

  async reconcile({ services, path }) {
    await endRest(services, path.name);
    const resource = await readOne(services, path.name);
    await requestCheck(services, resource);
    return { status: 202, body: { resource } };
  },

  retry: async ({ services, path, caller, query }) =>
    applied(services, await retry(services, path.name, caller, query.replace)),

  promote: async ({ services, path, caller, query }) =>
    applied(services, await promote(services, path.name, callerOf({ caller, query }))),

  abort: async ({ services, path, caller, query }) =>
    applied(services, await abort(services, path.name, callerOf({ caller, query }))),

  roll: async ({ services, path, caller, query }) =>
    applied(services, await roll(services, path.name, callerOf({ caller, query }), query.surge)),

  wake: (request) => override(request, true),
  sleep: (request) => override(request, false),

  async listOperations({ services, path, query }) {
    const page = await listOperations(services, path.name, query.limit, query.next);
    if (page.items.length === 0 && !query.next) throw noSuchResource(path.name);
    return { status: 200, body: page };
  },

  async getOperation({ services, path }) {
    const operation = await readOperation(services, path.name, path.id);
    if (!operation) throw noSuchOperation(path.name, path.id);
    return { status: 200, body: operation };
  },

  cancel: async ({ services, path, caller }) => started(await cancel(services, path.name, path.id, caller)),
} satisfies Partial<Actions>;
