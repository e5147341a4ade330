import { regionOf, tagsOf } from '../../model/display/labels.ts';
import { activityOf } from '../../model/display/operations.ts';
import { nodesIn } from '../../model/nodes.ts';
import { digest } from '../../model/spec/digest.ts';
import { latestOf } from './records/failure.ts';
import { lockOf, type Resource } from './records/resource.ts';

/** The part of a summary by which the fleet is counted and searched. Every sweep reads it too, so it is kept small. */
export interface Listing {
  /** Changes with what a row of the fleet shows, and not with every poll of an operation. */
  stamp: string;
  region: string;
  nodes: number;
  id?: string;
  /** Left out if they are long. */
  tags?: string[];
  trouble?: string;
  unchecked?: true;
}

const MOST_TAG_LENGTH = 1000;
const MOST_TROUBLE_LENGTH = 200;

function stampOf(resource: Resource): string {
  const { uid, generation, failures, drift, notices, checkError, override, observed, replacement, incarnation } =
    resource;
  const lock = lockOf(resource);
  const activity = lock && [lock.operation.id, activityOf(lock.operation)];
  const object = [observed?.nodes, observed?.health, incarnation?.id, replacement?.stage];
  const state = [failures, drift, notices, checkError, override, resource.lastOperationAt];
  return digest([uid, generation, activity, object, state]).slice(0, 8);
}

export function listingOf(resource: Resource): Listing {
  const { manifest, observed, incarnation, checkError, failures } = resource;
  const tags = tagsOf(manifest.spec);
  const fault = observed && observed.health.state !== 'ready' ? observed.health.reason : undefined;
  return {
    stamp: stampOf(resource),
    region: regionOf(manifest),
    nodes: nodesIn(observed?.nodes),
    id: incarnation?.externalId,
    tags: tags.join().length <= MOST_TAG_LENGTH ? tags : undefined,
    trouble: (checkError?.message ?? latestOf(failures)?.message ?? fault)?.slice(0, MOST_TROUBLE_LENGTH),
    unchecked: checkError && true,
  };
}
