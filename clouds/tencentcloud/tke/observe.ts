import type { Health, Observation, Partly, ReadPurpose, Target } from '../../../model/kind.ts';
import type { TencentClient } from '../client/client.ts';
import { mayManageTags } from './account-tags.ts';
import { type FailedPurchase, hasGivenUp, readPurchases } from './activities.ts';
import { glanceOf } from './glance.ts';
import { withCordonAsDeclared } from './inert.ts';
import { instancesOf, machinesOf, securityAgents } from './machines.ts';
import { type PoolParts, specOf } from './observed-spec.ts';
import { readParts } from './parts.ts';
import { addressOf, ownerOf, type PoolAddress } from './pools.ts';
import type { Spec } from './schema.ts';
import { type Setting, undeclaredSettings } from './undeclared.ts';

export interface Sizes {
  min: number;
  desired: number;
  max: number;
}

export interface NodeAgent {
  machine: string;
  /** Undefined where no security agent runs. */
  agent: string | undefined;
}

export interface Facts {
  lifeState: string;
  groupId: string;
  launchId: string;
  sizes: Sizes;
  /** Of the machines that Auto Scaling added. Those added by hand do not count towards the desired number. */
  bought: number;
  ready: number;
  addedByHand: number;
  /** Some of the missing machines are being bought, or have been and are not in the cluster yet. */
  buying: boolean;
  /** The percentage of the nodes that have to be ready. */
  tolerance: number;
  automationTools: boolean | undefined;
  /** Named neither by the manifest nor by what was applied. So a field that an edit removes is not among them. */
  undeclared: Setting[];
  /** Read only while machines are missing. */
  failures: FailedPurchase[];
  /** Read only while `enhanced_security_service` is to change. */
  agents: NodeAgent[];
  /** Read only for a delete or a roll. `boughtPrepaid` leaves out those that were added by hand. */
  machines: { all: string[]; prepaid: string[]; boughtPrepaid: string[] };
  /** The account may not call the tag service. Read only for a delete. */
  tagsDenied: boolean;
}

export type PoolObservation = Observation<Spec, Facts>;

export async function observe(
  client: TencentClient,
  target: Target,
  declared: Partly<Spec>[],
  purpose?: ReadPurpose,
): Promise<PoolObservation | undefined> {
  const address = addressOf(target);
  const parts = await readParts(client, address);
  if (!parts) return undefined;
  const { pool, group, launch } = parts;
  const spec = withCordonAsDeclared(specOf(parts, declared.length === 0), declared);

  const { AutoscalingAdded: scaled, ManuallyAdded: byHand } = pool.NodeCountSummary;
  const { AutoscalingGroupId: groupId = '', LaunchConfigurationId: launchId = '', DesiredNodesNum: desired } = pool;
  const isShort = group !== undefined && pool.LifeState !== 'deleting' && scaled.Total < desired;
  const { failures, underWay } = isShort ? await readPurchases(client, groupId) : { failures: [], underWay: false };
  // Tencent accepted the number but has given up buying. Reporting what it has makes the next plan ask again.
  const isStillWanted = declared[0]?.desired_capacity === desired;
  const isTooFew = scaled.Total === 0 || scaled.Total * 100 < desired * (declared[0]?.scale_tolerance ?? 100);
  const stalled = isTooFew && hasGivenUp(failures, spec.retry_policy) && isStillWanted;
  const isToHaveMachines = declared.some(({ desired_capacity, min_size }) => (desired_capacity ?? min_size ?? 0) > 0);
  return {
    spec: stalled ? { ...spec, desired_capacity: scaled.Total } : spec,
    health: healthOf(parts),
    owner: ownerOf(pool),
    // Why machines are missing shows only in Auto Scaling's activities.
    glance: isShort ? undefined : glanceOf(pool),
    // Machines that could not be bought are not on their way.
    nodes: { nodes: failures.length > 0 ? scaled.Total : desired },
    unfilled: isToHaveMachines && scaled.Total + byHand.Total === 0,
    notes: failures.slice(0, 1).map(({ message }) => `The pool has ${scaled.Total} of ${desired} machines: ${message}`),
    outputs: {
      status: pool.LifeState,
      node_count: scaled.Total + byHand.Total,
      autoscaling_added_total: scaled.Total,
      manually_added_total: byHand.Total,
      launch_config_id: launchId,
      auto_scaling_group_id: groupId,
    },
    facts: {
      lifeState: pool.LifeState,
      groupId,
      launchId,
      sizes: { min: pool.MinNodesNum, desired, max: pool.MaxNodesNum },
      bought: scaled.Total,
      ready: scaled.Normal,
      addedByHand: byHand.Total,
      buying: underWay || (isShort && group.InstanceCount > scaled.Total),
      tolerance: declared[0]?.scale_tolerance ?? 100,
      automationTools: launch?.EnhancedService.AutomationToolsService.Enabled,
      undeclared: undeclaredSettings(spec, declared),
      failures,
      agents: purpose !== 'delete' && securityDiffers(declared, spec) ? await readAgents(client, address) : [],
      machines: purpose
        ? await readMachines(client, address, byHand.Total)
        : { all: [], prepaid: [], boughtPrepaid: [] },
      // It serves only a warning, so a fault of the tag service does not hold up a delete.
      tagsDenied: purpose === 'delete' && !(await mayManageTags(client).catch(() => true)),
    },
  };
}

function healthOf({ pool, group, launch }: PoolParts): Health {
  const autoscaler = pool.AutoscalingGroupStatus;
  if (pool.LifeState !== 'normal') return { state: 'busy', reason: `the pool is ${pool.LifeState}` };
  if (!group) return { state: 'broken', reason: "the pool's scaling group no longer exists" };
  if (!launch) return { state: 'broken', reason: "the pool's launch configuration no longer exists" };
  const switching = autoscaler === 'enabling' || autoscaler === 'disabling';
  return switching ? { state: 'busy', reason: `TKE is ${autoscaler} the autoscaler` } : { state: 'ready' };
}

function securityDiffers(declared: Partly<Spec>[], observed: Partly<Spec>): boolean {
  const flagOf = (spec: Partly<Spec>): boolean | undefined => spec.auto_scaling_config?.enhanced_security_service;
  const [wanted, live] = [declared.map(flagOf), flagOf(observed)];
  if (live === undefined || wanted.every((flag) => flag === undefined)) return false;
  return wanted.some((flag = true) => flag !== live);
}

async function readAgents(client: TencentClient, address: PoolAddress): Promise<NodeAgent[]> {
  const running = (await machinesOf(client, address)).filter((machine) => machine.running);
  if (running.length === 0) return [];
  const agents = await securityAgents(client);
  return running.map(({ id }) => ({ machine: id, agent: agents.get(id) }));
}

async function readMachines(
  client: TencentClient,
  address: PoolAddress,
  addedByHand: number,
): Promise<Facts['machines']> {
  const all = (await machinesOf(client, address)).map(({ id }) => id);
  const prepaid = (await instancesOf(client, all)).filter((each) => each.prepaid).map(({ id }) => id);
  if (addedByHand === 0 || prepaid.length === 0) return { all, prepaid, boughtPrepaid: prepaid };
  const bought = (await machinesOf(client, address, 'AUTOSCALING_ADDED')).map(({ id }) => id);
  return { all, prepaid, boughtPrepaid: prepaid.filter((id) => bought.includes(id)) };
}
