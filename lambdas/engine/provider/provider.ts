import { isDeepStrictEqual } from 'node:util';
import { loadKind } from '../../../clouds/registry.ts';
import type { Account } from '../../../model/accounts.ts';
import type { CloudFailure } from '../../../model/cloud.ts';
import { CloudError } from '../../../model/cloud.ts';
import type { FailureView } from '../../../model/contract/views.ts';
import type { Kind, Observation, ReadPurpose, Target } from '../../../model/kind.ts';
import type { Node } from '../../../model/nodes.ts';
import type { Block } from '../../../model/spec/paths.ts';
import { asBlock } from '../../../model/spec/paths.ts';
import { maskSecrets, usesOf } from '../../../model/spec/references.ts';
import type { Shape } from '../../../model/spec/shape.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import type { Incarnation } from '../../store/records/incarnation.ts';
import { isBound, targetOf } from '../../store/records/incarnation.ts';
import type { Address, Resource } from '../../store/records/resource.ts';
import type { Services } from '../services.ts';
import { clip } from '../text.ts';
import { credentialOf, forgetCredential, secretPartsOf, unusable } from './credentials.ts';
import { dispatchOf } from './dispatch.ts';
import { redact } from './redaction.ts';
import { cachedSecretValue, withSecretVersions } from './secrets.ts';

/** An observation that is fit to store and show: no secret's value is in it. */
export type MaskedObservation = Observation & { spec: Block };

export function failureOf({ message, failure }: CloudError): FailureView {
  return { message: clip(message), code: failure.code, request_id: failure.requestId };
}

/** One kind in one account and region. All that comes back from the cloud passes through here, and loses its secrets. */
export class Provider {
  readonly kind: Kind;
  readonly shape: Shape;
  /** Undefined if the configuration no longer has it. */
  readonly account: Account | undefined;
  readonly #services: Services;
  readonly #address: Address;
  readonly #specs: Block[] = [];
  /** All that it has used, since calls that run side by side may hold different ones. */
  readonly #credentials = new Set<unknown>();

  constructor(services: Services, kind: Kind, address: Address) {
    this.kind = kind;
    this.shape = shapeOf(kind.schema);
    this.account = services.accounts.find(({ name, cloud }) => name === address.account && cloud === kind.cloud.name);
    this.#services = services;
    this.#address = address;
  }

  static async at(services: Services, address: Address): Promise<Provider> {
    return new Provider(services, await loadKind(address.kind), address);
  }

  /** The resource's provider, told of every spec that may have reached the cloud. */
  static async of(services: Services, { manifest, secretVersions, incarnation, intent }: Resource): Promise<Provider> {
    const provider = await Provider.at(services, manifest);
    const spec = withSecretVersions(provider.shape, manifest.spec, secretVersions);
    return provider.declare(spec, incarnation?.applied, intent?.applied);
  }

  /** These specs say what to read, and which secrets the cloud may know. The latest come first. */
  declare(...specs: (Block | undefined)[]): this {
    this.#specs.unshift(...specs.filter((spec) => spec !== undefined));
    return this;
  }

  /** Whatever goes wrong in `work` is thrown as a `CloudError`. A refused credential is fetched again: it may have been rotated, or have expired. */
  async call<Result>(work: (client: unknown) => Promise<Result>, writes = false): Promise<Result> {
    const { account } = this;
    const { cloud } = this.kind;
    if (!account)
      throw unusable('AccountMissing', `no ${cloud.name} account called ${this.#address.account} is configured`);
    // The gate has refused such a write already. This is the second line of defence.
    const writable = writes && !account.read_only;
    const settings = { account, region: this.#address.region, writable, dispatch: dispatchOf(this.#services) };
    const identity = writable ? 'writer' : 'reader';
    let credential = await credentialOf(this.#services, cloud, account, identity);
    for (let mayRetry = true; ; mayRetry = false) {
      this.#credentials.add(credential);
      try {
        return await work(await cloud.connect({ ...settings, credential }));
      } catch (thrown) {
        const failure = await this.#describe(thrown);
        if (failure.class !== 'auth' || !mayRetry) throw new CloudError(failure);
        forgetCredential(this.#services, account, identity);
        const refused = credential;
        credential = await credentialOf(this.#services, cloud, account, identity);
        if (isDeepStrictEqual(refused, credential)) throw new CloudError(failure);
      }
    }
  }

  async observe(target: Target, purpose?: ReadPurpose): Promise<MaskedObservation | undefined> {
    const observation = await this.call((client) => this.kind.observe(client, target, this.#specs, purpose));
    if (!observation) return undefined;
    const { spec, health, notes = [] } = observation;
    return {
      ...observation,
      spec: asBlock(maskSecrets(this.shape, spec, this.#specs)),
      health: health.state === 'ready' ? health : { ...health, reason: await this.scrub(health.reason) },
      notes: await Promise.all(notes.slice(0, 10).map((note) => this.scrub(note))),
    };
  }

  listNodes(target: Target): Promise<Node[]> {
    return this.call(async (client) => (await this.kind.rolling?.list(client, target)) ?? []);
  }

  find(owner: string, scope: string | undefined): Promise<Target[]> {
    return this.call((client) => this.kind.find(client, owner, scope));
  }

  /** The object's id or, where the create's reply never came, that of whatever carries its tag. */
  async locate(incarnation: Incarnation | undefined): Promise<Target | undefined> {
    if (!incarnation || isBound(incarnation)) return targetOf(incarnation);
    return (await this.find(incarnation.owner, incarnation.scope))[0];
  }

  /** The values of a spec's secrets, at the versions that it names. Those that are gone are left out. */
  async secretsOf(spec: Block): Promise<Map<string, string>> {
    const values = new Map<string, string>();
    const loads = usesOf(this.shape, spec, 'secret').map(async ({ name, version }) => {
      if (version === undefined) return;
      const value = await cachedSecretValue(this.#services, name, version);
      if (value !== undefined) values.set(name, value);
    });
    await Promise.all(loads);
    return values;
  }

  /** Removes every secret that the cloud could know from a text that came from it. */
  async scrub(text: string): Promise<string> {
    const secrets = await Promise.all(this.#specs.map((spec) => this.secretsOf(spec)));
    return clip(
      redact(text, [
        ...secrets.flatMap((each) => [...each.values()]),
        ...[...this.#credentials].flatMap(secretPartsOf),
      ]),
      800,
    );
  }

  /** An unexpected error is of the class `unknown`, since the write may have been made before it was thrown. */
  async #describe(thrown: unknown): Promise<CloudFailure> {
    const failure: CloudFailure =
      thrown instanceof CloudError
        ? thrown.failure
        : {
            class: 'unknown',
            action: `A call to ${this.kind.cloud.name}`,
            code: 'Unexpected',
            message: String(thrown),
          };
    return { ...failure, code: clip(failure.code, 100), message: await this.scrub(failure.message) };
  }
}
