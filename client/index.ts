import type { ApprovalView } from '../model/contract/approvals.ts';
import type { HistoryEntryView } from '../model/contract/history.ts';
import type { OperationView, Page, ResourceView } from '../model/contract/views.ts';
import type { Query, Reply } from './routes.ts';
import { type Call, type ClientOptions, Transport } from './transport.ts';

export type * from '../model/contract/accounts.ts';
export type * from '../model/contract/approvals.ts';
export type * from '../model/contract/cost.ts';
export type * from '../model/contract/fleet.ts';
export type * from '../model/contract/history.ts';
export type * from '../model/contract/plans.ts';
export type * from '../model/contract/problems.ts';
export type * from '../model/contract/views.ts';
export { ApiError, ApprovalPending, ConnectionError, isProblem, RequestError } from './errors.ts';
export type { Query, Reply } from './routes.ts';
export {
  type ClientOptions,
  type Fetch,
  type HttpReply,
  type HttpRequest,
  isThrottled,
  isTransient,
} from './transport.ts';

export interface WorkspaceOptions {
  workspace?: string;
  /** A number that only rises, such as a count of commits. */
  revision?: number;
}

export interface ApplyOptions extends WorkspaceOptions {
  /** Take the resource from the workspace that owns it. */
  takeOver?: boolean;
  /** Do nothing if this manifest has been applied already. */
  onlyChanged?: boolean;
}

export interface WriteOptions {
  /** Why, for the history. */
  message?: string;
  /** Be refused if the work would have to wait for a hold. */
  failOnHold?: boolean;
}

export interface PlanOptions extends ApplyOptions {
  rebuild?: boolean;
  revive?: boolean;
  /** Parents that the same apply will create first. */
  assume?: string[];
  /** Parents that the same apply will rename first. */
  assumeRenamed?: { from: string; to: string }[];
}

export interface WantedPlan extends Omit<PlanOptions, 'assume' | 'assumeRenamed'> {
  name: string;
  /** Or its text, in YAML or JSON. */
  manifest: object | string;
}

export interface PutOptions extends ApplyOptions, WriteOptions {
  replace?: boolean;
  /** Replace the object although no edit needs that. */
  rebuild?: boolean;
  revive?: boolean;
  /** The ids of the destructive steps that were reviewed; an empty list approves none. Without it, any may run. */
  approve?: string[];
  /** The plan's `secret_versions`. The request is refused if a secret has changed since. */
  secretVersions?: Record<string, string>;
  /** The plan's `etag`, or null to insist that the resource does not exist yet. */
  etag?: string | null;
}

export interface DeleteOptions extends WorkspaceOptions, WriteOptions {
  keep?: boolean;
  etag?: string;
}

function conditionOn(etag: string | null | undefined): Record<string, string> {
  if (etag === undefined) return {};
  return etag === null ? { 'if-none-match': '*' } : { 'if-match': etag };
}

/** An empty list is sent as `none`, since leaving the parameter out means something else. */
const listed = (items: string[] | undefined): string | undefined => items && (items.join() || 'none');

function applyQuery({ workspace, revision, takeOver, onlyChanged }: ApplyOptions): Call['query'] {
  return { workspace, revision, take_over: takeOver, only_changed: onlyChanged };
}

async function* itemsOf<Item>(page: (next: string | undefined) => Promise<Page<Item>>): AsyncGenerator<Item> {
  let next: string | undefined;
  do {
    const reply = await page(next);
    yield* reply.items;
    next = reply.next ?? undefined;
  } while (next !== undefined);
}

/** One method for each route of the API, under the route's name. It runs in browsers too, and signs nothing. */
export class DroverClient {
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    this.#transport = new Transport(options);
  }

  get endpoint(): string {
    return this.#transport.options.endpoint;
  }

  health(): Promise<Reply<'health'>> {
    return this.#transport.send('health');
  }

  getCaller(): Promise<Reply<'getCaller'>> {
    return this.#transport.send('getCaller');
  }

  getFleet(query: Query<'getFleet'> = {}): Promise<Reply<'getFleet'>> {
    return this.#transport.send('getFleet', { query });
  }

  /** One page. With a filter, a page may be empty though more follow. */
  listResources(query: Query<'listResources'> = {}): Promise<Reply<'listResources'>> {
    return this.#transport.send('listResources', { query });
  }

  /** Every resource that matches, page after page. */
  resources(query: Omit<Query<'listResources'>, 'next'> = {}): AsyncGenerator<ResourceView> {
    return itemsOf((next) => this.listResources({ ...query, next }));
  }

  getResource(name: string): Promise<Reply<'getResource'>> {
    return this.#transport.send('getResource', { path: { name } });
  }

  putResource(name: string, manifest: object, options: PutOptions = {}): Promise<Reply<'putResource'>> {
    const { replace, rebuild, revive, approve, secretVersions, etag, message, failOnHold } = options;
    const query = {
      ...applyQuery(options),
      message,
      fail_on_hold: failOnHold,
      replace,
      rebuild,
      revive,
      approve: listed(approve),
      secret_versions: listed(secretVersions && Object.values(secretVersions)),
    };
    return this.#transport.send('putResource', { path: { name }, query, headers: conditionOn(etag), body: manifest });
  }

  deleteResource(name: string, options: DeleteOptions = {}): Promise<Reply<'deleteResource'>> {
    const { keep, etag, workspace, revision, message, failOnHold } = options;
    const query = { keep, workspace, revision, message, fail_on_hold: failOnHold };
    return this.#transport.send('deleteResource', { path: { name }, query, headers: conditionOn(etag) });
  }

  plan(name: string, manifest: object, options: PlanOptions = {}): Promise<Reply<'plan'>> {
    const { revive, rebuild, assume, assumeRenamed } = options;
    const query = {
      ...applyQuery(options),
      revive,
      rebuild,
      assume: assume?.join() || undefined,
      assume_renamed: assumeRenamed?.map(({ from, to }) => `${from}:${to}`).join() || undefined,
    };
    return this.#transport.send('plan', { path: { name }, query, body: manifest });
  }

  planMany(wanted: WantedPlan[]): Promise<Reply<'planMany'>> {
    const items = wanted.map((each) => {
      const { name, manifest, revive, rebuild } = each;
      return { name, manifest, revive, rebuild, ...applyQuery(each) };
    });
    return this.#transport.send('planMany', { body: { items } });
  }

  planDelete(name: string, { workspace, revision }: WorkspaceOptions = {}): Promise<Reply<'planDelete'>> {
    return this.#transport.send('planDelete', { path: { name }, query: { workspace, revision } });
  }

  importResource(name: string, manifest: object): Promise<Reply<'importResource'>> {
    return this.#transport.send('importResource', { path: { name }, body: manifest });
  }

  reconcile(name: string): Promise<Reply<'reconcile'>> {
    return this.#transport.send('reconcile', { path: { name } });
  }

  retry(name: string, query: Query<'retry'> = {}): Promise<Reply<'retry'>> {
    return this.#transport.send('retry', { path: { name }, query });
  }

  wake(name: string, query: Query<'wake'> = {}): Promise<Reply<'wake'>> {
    return this.#transport.send('wake', { path: { name }, query });
  }

  sleep(name: string, query: Query<'sleep'> = {}): Promise<Reply<'sleep'>> {
    return this.#transport.send('sleep', { path: { name }, query });
  }

  /** With `etag`, it is refused if the resource has changed since that was read. */
  promote(name: string, { etag, ...query }: Query<'promote'> & { etag?: string } = {}): Promise<Reply<'promote'>> {
    return this.#transport.send('promote', { path: { name }, query, headers: conditionOn(etag) });
  }

  abort(name: string, { etag, ...query }: Query<'abort'> & { etag?: string } = {}): Promise<Reply<'abort'>> {
    return this.#transport.send('abort', { path: { name }, query, headers: conditionOn(etag) });
  }

  roll(name: string, query: Query<'roll'> = {}): Promise<Reply<'roll'>> {
    return this.#transport.send('roll', { path: { name }, query });
  }

  listOperations(name: string, query: Query<'listOperations'> = {}): Promise<Reply<'listOperations'>> {
    return this.#transport.send('listOperations', { path: { name }, query });
  }

  /** All its operations, newest first. */
  operations(name: string): AsyncGenerator<OperationView> {
    return itemsOf((next) => this.listOperations(name, { next }));
  }

  getOperation(name: string, id: string): Promise<Reply<'getOperation'>> {
    return this.#transport.send('getOperation', { path: { name, id } });
  }

  cancel(name: string, id: string): Promise<Reply<'cancel'>> {
    return this.#transport.send('cancel', { path: { name, id } });
  }

  listResourceHistory(name: string, query: Query<'listResourceHistory'> = {}): Promise<Reply<'listResourceHistory'>> {
    return this.#transport.send('listResourceHistory', { path: { name }, query });
  }

  listHistory(query: Query<'listHistory'> = {}): Promise<Reply<'listHistory'>> {
    return this.#transport.send('listHistory', { query });
  }

  /** The history of one resource or, with no name, of the fleet. Newest first. */
  history(name?: string, query: Omit<Query<'listHistory'>, 'next'> = {}): AsyncGenerator<HistoryEntryView> {
    return itemsOf((next) =>
      name === undefined ? this.listHistory({ ...query, next }) : this.listResourceHistory(name, { ...query, next }),
    );
  }

  getGeneration(name: string, generation: number, query: Query<'getGeneration'> = {}): Promise<Reply<'getGeneration'>> {
    return this.#transport.send('getGeneration', { path: { name, id: String(generation) }, query });
  }

  getCost(query: Query<'getCost'> = {}): Promise<Reply<'getCost'>> {
    return this.#transport.send('getCost', { query });
  }

  listWorkspaces(): Promise<Reply<'listWorkspaces'>> {
    return this.#transport.send('listWorkspaces');
  }

  putWorkspace(name: string, body: { revision: number; reset?: boolean }): Promise<Reply<'putWorkspace'>> {
    return this.#transport.send('putWorkspace', { path: { name }, body });
  }

  listApprovals(query: Query<'listApprovals'> = {}): Promise<Reply<'listApprovals'>> {
    return this.#transport.send('listApprovals', { query });
  }

  /** Every approval that matches, page after page. */
  approvals(query: Omit<Query<'listApprovals'>, 'next'> = {}): AsyncGenerator<ApprovalView> {
    return itemsOf((next) => this.listApprovals({ ...query, next }));
  }

  getApproval(id: string): Promise<Reply<'getApproval'>> {
    return this.#transport.send('getApproval', { path: { id } });
  }

  approve(id: string, query: Query<'approve'> = {}): Promise<Reply<'approve'>> {
    return this.#transport.send('approve', { path: { id }, query });
  }

  reject(id: string, query: Query<'reject'> = {}): Promise<Reply<'reject'>> {
    return this.#transport.send('reject', { path: { id }, query });
  }

  listSecrets(): Promise<Reply<'listSecrets'>> {
    return this.#transport.send('listSecrets');
  }

  putSecret(name: string, value: string): Promise<Reply<'putSecret'>> {
    return this.#transport.send('putSecret', { path: { name }, body: { value } });
  }

  deleteSecret(name: string): Promise<Reply<'deleteSecret'>> {
    return this.#transport.send('deleteSecret', { path: { name } });
  }

  listHolds(): Promise<Reply<'listHolds'>> {
    return this.#transport.send('listHolds');
  }

  holdAll(reason: string): Promise<Reply<'holdAll'>> {
    return this.#transport.send('holdAll', { body: { reason } });
  }

  releaseAll(): Promise<Reply<'releaseAll'>> {
    return this.#transport.send('releaseAll');
  }

  holdAccount(name: string, reason: string): Promise<Reply<'holdAccount'>> {
    return this.#transport.send('holdAccount', { path: { name }, body: { reason } });
  }

  releaseAccount(name: string): Promise<Reply<'releaseAccount'>> {
    return this.#transport.send('releaseAccount', { path: { name } });
  }

  holdResource(name: string, reason: string): Promise<Reply<'holdResource'>> {
    return this.#transport.send('holdResource', { path: { name }, body: { reason } });
  }

  releaseResource(name: string): Promise<Reply<'releaseResource'>> {
    return this.#transport.send('releaseResource', { path: { name } });
  }

  listAccounts(): Promise<Reply<'listAccounts'>> {
    return this.#transport.send('listAccounts');
  }

  diagnose(cloud: string, name: string, query: Query<'diagnose'> = {}): Promise<Reply<'diagnose'>> {
    return this.#transport.send('diagnose', { path: { cloud, name }, query });
  }

  getTrust(cloud: string, name: string): Promise<Reply<'getTrust'>> {
    return this.#transport.send('getTrust', { path: { cloud, name } });
  }

  discover(cloud: string, name: string, query: Query<'discover'> = {}): Promise<Reply<'discover'>> {
    return this.#transport.send('discover', { path: { cloud, name }, query });
  }
}
