import type { Kind, Target } from '../../../model/kind.ts';
import type { Node } from '../../../model/nodes.ts';
import type { Block } from '../../../model/spec/paths.ts';
import type { Shape } from '../../../model/spec/shape.ts';
import type { Authority } from '../../store/records/authority.ts';
import { type Incarnation, isBound } from '../../store/records/incarnation.ts';
import type { Declaration, Resource } from '../../store/records/resource.ts';
import { readParents } from '../admission/dependencies.ts';
import { isReadyAndFilled } from '../lifecycle/incarnation.ts';
import type { MaskedObservation, Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';
import { declarationOf, desiredSpecOf, type Parents, priorFor } from './desired-spec.ts';
import { type DesiredState, desiredStateOf } from './desired-state.ts';
import { surgeOf } from './roll.ts';

export type CloudObject =
  | { state: 'absent'; observation?: undefined }
  | { state: 'observed'; incarnation: Incarnation; observation: MaskedObservation }
  /** The cloud was not asked, or a create is open and may only be late. It is taken to be as last applied. */
  | { state: 'assumed'; incarnation: Incarnation; observation?: undefined };

/** All that a decision rests on. It is plain data. */
export interface Situation {
  kind: Kind;
  shape: Shape;
  resource: Resource;
  desiredState: DesiredState;
  declared: Declaration;
  desiredSpec: Block;
  parents: Parents;
  /** The object's id: the recorded one, or one that was found by the ownership tag. */
  target?: Target;
  object: CloudObject;
  /** Read only while some are outdated, or a roll has begun. */
  nodes?: Node[];
  readAt: number;
}

/** By this read, and not only by the record. */
export const isNeverReady = ({ object }: Situation): boolean =>
  object.state !== 'absent' && object.incarnation.neverReady === true;

/** The cloud calls it ready, but it has yet to get its first machine. */
export const hasHadNoMachine = (situation: Situation): boolean =>
  isNeverReady(situation) && situation.object.observation?.health.state === 'ready';

export interface ReadOptions {
  /** `record` leaves the cloud alone, and goes by what was last seen there. */
  source?: 'cloud' | 'record';
  /** Whether a delete may be planned from this read, for which a kind may have to read more. */
  mayDelete?: boolean;
}

function objectOf(
  { incarnation, intent }: Resource,
  observation: MaskedObservation | undefined,
  gone: boolean,
): CloudObject {
  if (incarnation && observation) {
    // The record may be older than this read.
    const fresh =
      incarnation.neverReady && isReadyAndFilled(observation) ? { ...incarnation, neverReady: undefined } : incarnation;
    return { state: 'observed', incarnation: fresh, observation };
  }
  if (incarnation && (!gone || intent?.role === 'create')) return { state: 'assumed', incarnation };
  return { state: 'absent' };
}

/** The one read, which a plan, an operation and a check share. It stores nothing, and throws if the cloud cannot be read. */
export async function readSituation(
  services: Services,
  provider: Provider,
  resource: Resource,
  authority: Pick<Authority, 'type'>,
  { source = 'cloud', mayDelete = false }: ReadOptions = {},
): Promise<Situation> {
  const { kind, shape } = provider;
  const readAt = services.now();
  const desiredState = desiredStateOf(resource, readAt);
  const declared = declarationOf(shape, resource, desiredState, priorFor(resource, authority));
  const parents = await readParents(services, declared);
  const desiredSpec = desiredSpecOf(shape, resource, declared, parents);
  provider.declare(desiredSpec);

  const target = source === 'cloud' ? await provider.locate(resource.incarnation) : undefined;
  const { outdated, roll } = isBound(resource.incarnation) ? resource.incarnation : {};
  const mayRoll = roll || surgeOf(authority, resource.manifest.policy) !== undefined;
  const observation = target && (await provider.observe(target, mayDelete ? 'delete' : mayRoll ? 'roll' : undefined));
  const hasNodes = target && observation && observation.health.state !== 'ended';
  const nodes = hasNodes && (outdated || roll) ? await provider.listNodes(target) : undefined;
  const gone = source === 'cloud' ? !observation : !resource.observed;
  const object = objectOf(resource, observation, gone);
  return { kind, shape, resource, desiredState, declared, desiredSpec, parents, target, object, nodes, readAt };
}
