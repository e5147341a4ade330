import { isDeepStrictEqual } from 'node:util';
import { ApiError, type OperationView, type ResourceView } from '../../client/index.ts';
import type { Bed, Manifest } from '../bed/bed.ts';
import { type Ledger, type State, Violation } from './ledger.ts';
import { NAME } from './scenarios.ts';
import { SURGE } from './upgrades/scenarios.ts';

const MOST_ATTEMPTS = 12;

/** Calls the API as a careful person does: again until the answer is definite. What is accepted goes in the ledger. */
export class User {
  readonly #bed: Bed;
  readonly #ledger: Ledger;
  /** Whether the resource is to sleep, by its schedule and by a request, which goes when the record does. */
  readonly asleep: { scheduled: boolean; asked?: { uid: string; value: boolean } } = { scheduled: false };
  /** Why the last request was refused. */
  refusal: ApiError | undefined;
  /** The state that the last cancelled sleep or wake was to leave. */
  #stayed: { uid: string; state: State } | undefined;
  /** The operation that the last apply began or joined. */
  #applying: string | undefined;
  /** What cancels have left undone, besides a state. `deleteOf` names the objects that there were at the time. */
  readonly cancelled: { apply?: boolean; expiry?: boolean; deleteOf?: string[]; clearing?: 'old' | 'new' } = {};
  /** A cancel or another request has ended the roll. */
  endedRoll = false;

  constructor(bed: Bed, ledger: Ledger) {
    this.#bed = bed;
    this.#ledger = ledger;
  }

  /** `replace` only consents. Whether the object must then go is for the caller to say. */
  async put(manifest: Manifest, replace = false): Promise<boolean> {
    const ledger = this.#ledger;
    ledger.allow(manifest);
    // A consent that a failed build did not spend lets the next apply build another object.
    if (replace || (ledger.createsFirst && ledger.consented)) ledger.removals += 1;
    const reply = await this.#ask(() => this.#bed.api.putResource(NAME, manifest, { replace }));
    if (!reply) return false;
    this.endedRoll ||= !isDeepStrictEqual(manifest, ledger.manifest);
    ledger.manifest = manifest;
    ledger.accepted.push(manifest);
    ledger.consented ||= replace;
    this.#applying = reply.operation?.id;
    this.cancelled.apply = false;
    this.#wants(reply.resource);
    return true;
  }

  async adopt(manifest: Manifest): Promise<boolean> {
    return (await this.#ask(() => this.#bed.api.importResource(NAME, manifest))) !== undefined;
  }

  async remove(keep = false): Promise<boolean> {
    if (keep) this.#ledger.mayForget = true;
    else this.#giveUpObject();
    const reply = await this.#ask(() => this.#bed.api.deleteResource(NAME, { keep }));
    if (!reply) return false;
    this.#ledger.state = keep ? 'kept' : 'gone';
    this.#ledger.fallbacks = [];
    this.cancelled.deleteOf = undefined;
    return true;
  }

  async override(route: 'sleep' | 'wake'): Promise<boolean> {
    if (route === 'sleep') this.#giveUpObject();
    const reply = await this.#ask(() => this.#bed.api[route](NAME));
    if (!reply) return false;
    this.#stayed = undefined;
    this.asleep.asked = { uid: reply.resource.uid, value: route === 'sleep' };
    this.#wants(reply.resource);
    return true;
  }

  async upgrade(route: 'promote' | 'abort' | 'roll'): Promise<boolean> {
    const { api } = this.#bed;
    if (!(await this.#ask(() => (route === 'roll' ? api.roll(NAME, { surge: SURGE }) : api[route](NAME)))))
      return false;
    if (route === 'roll') this.endedRoll = false;
    else this.cancelled.clearing = undefined;
    return true;
  }

  /** By default, the operation that is running. */
  async cancel(which?: string): Promise<boolean> {
    const resource = await this.read();
    const id = which ?? resource?.status.operation;
    if (!resource || !id) return false;
    this.#ledger.causes.add('cancel');
    await this.#ask(() => this.#bed.api.cancel(NAME, id));
    // A cancel whose answer was lost is refused when it is sent again, so the operation must say whether it counted.
    const operation = await this.#ask(() => this.#bed.api.getOperation(NAME, id));
    if (!operation?.cancelled_by) return false;
    if (operation.purpose === 'restore') throw new Violation('put back', 'A restore was cancelled.');
    this.#withdraw(resource, operation);
    return true;
  }

  #giveUpObject(): void {
    this.#ledger.removals += 1;
    this.#ledger.owesCapacity = false;
    this.endedRoll = true;
  }

  #withdraw({ uid }: ResourceView, { id, type, cause, purpose }: OperationView): void {
    const ledger = this.#ledger;
    if (cause === 'sleep' || purpose === 'sleep') this.#stayed = { uid, state: 'present' };
    if (cause === 'wake') this.#stayed = { uid, state: 'asleep' };
    if (id === this.#applying) this.cancelled.apply = true;
    if (cause === 'expiry') this.cancelled.expiry = true;
    if (purpose === 'roll') this.endedRoll = true;
    // With no overlap, the replacement itself deletes the old object.
    if (purpose === 'promote' || purpose === 'replace') this.cancelled.clearing = 'old';
    if (purpose === 'abort') this.cancelled.clearing = 'new';
    const wasDelete = type === 'delete' && cause === 'request' && ledger.state === 'gone';
    // After a cancelled delete, a schedule or an override goes on. Without one, nothing may be built.
    const goesOn = type === 'delete' && cause === 'request' && (ledger.manifest.schedule || this.asleep.asked);
    if (wasDelete && !goesOn) this.cancelled.deleteOf = [...ledger.seen.keys()];
    ledger.fallbacks = [...this.#stayedIn(uid), ...(goesOn ? [this.#stateOf(uid)] : [])];
  }

  read(): Promise<ResourceView | undefined> {
    return this.#ask(() => this.#bed.api.getResource(NAME));
  }

  #stayedIn(uid: string): State[] {
    return this.#stayed?.uid === uid ? [this.#stayed.state] : [];
  }

  #stateOf(uid: string): State {
    const { asked, scheduled } = this.asleep;
    return (asked?.uid === uid ? asked.value : scheduled) ? 'asleep' : 'present';
  }

  #wants({ uid }: ResourceView): void {
    this.#ledger.state = this.#stateOf(uid);
    this.#ledger.fallbacks = this.#stayedIn(uid);
    this.cancelled.deleteOf = undefined;
  }

  /** Undefined if it is refused. */
  async #ask<Reply>(request: () => Promise<Reply>): Promise<Reply | undefined> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await request();
      } catch (error) {
        if (error instanceof ApiError && error.status < 500) {
          this.refusal = error;
          return undefined;
        }
        // A 500 is in order only where the function was killed, and then no answer comes at all.
        const expected =
          error instanceof ApiError ? error.status !== 500 : String(error).includes('The runtime exited.');
        if (!expected || attempt === MOST_ATTEMPTS) throw new Violation('no stray error', `The API: ${error}`);
      }
    }
  }
}
