/** What each kind brings to the upgrade scenarios, besides its subject. */
import type { SwitchValue } from '../../../simulators/cloud.ts';
import { POLICY } from '../../alicloud/specs.ts';
import { firstBase } from '../../conformance/edits.ts';
import type { Edits, Subject } from '../../conformance/subject.ts';
import { EMR_V1, EMR_V2, POOL } from './fleet.ts';

export type Switches = Record<string, SwitchValue>;

export interface CreateFirst {
  /** What must change besides, for two objects to stand side by side. */
  apart?: Edits;
  /** The cloud accepts the create, and the build then fails. No stock call foretells it. */
  failing: Switches;
}

export interface Roll {
  group: string;
  /** Edits to the first base that give a roll something to put back. */
  base: Edits;
  /** An edit that reaches only new nodes, and what the simulator then says that they are built with. */
  edit: Edits;
  builtWith: string;
  /** The roll is cancelled once the cloud has taken this write. */
  midway: string;
  /** No new node can be bought. */
  failing: Switches;
  /** In place of the subject's own, whose node counts an autoscaled group would ignore. */
  edits: Omit<Subject['scenarios'], 'replace'>;
}

export interface UpgradeSubject {
  createFirst: CreateFirst;
  roll?: Roll;
  /** Its nodes are Kubernetes nodes. */
  drains?: true;
  /** In place of the campaign's, where nodes are bought and join within that. */
  shortestWait?: number;
}

const TASK = 'node_groups.task';
const NEW_OS = 'tlinux3.1x86_64';
const NEW_TYPE = 'ecs.g8i.xlarge';

const SUBJECTS: Record<string, UpgradeSubject> = {
  [EMR_V1]: { createFirst: { failing: { 'alicloud.v1_create_fails': true } } },
  [EMR_V2]: {
    createFirst: { failing: { 'alicloud.create_ends_as': 'START_FAILED' } },
    roll: {
      group: 'task',
      base: { [`${TASK}.auto_scaling_policy`]: POLICY },
      edit: { [`${TASK}.instance_types`]: [NEW_TYPE] },
      builtWith: NEW_TYPE,
      midway: 'IncreaseNodes',
      failing: { 'alicloud.stock': 0 },
      edits: {
        scaleOut: { 'node_groups.core.node_count': 3 },
        multiStep: { cluster_name: 'renamed', 'tags.tier': 'gold', 'node_groups.core.data_disks.0.size': 120 },
      },
    },
  },
  [POOL]: {
    createFirst: {
      apart: { name: 'next' },
      failing: { 'tencentcloud.sold_out': 'S6.LARGE8', 'tencentcloud.stale_stock': true },
    },
    roll: {
      group: 'nodes',
      base: { min_size: 2, max_size: 2, enable_auto_scale: true },
      edit: { node_os: NEW_OS },
      builtWith: NEW_OS,
      midway: 'CordonNode',
      failing: { 'tencentcloud.sold_out': '*', 'tencentcloud.stale_stock': true },
      edits: {
        scaleOut: { min_size: 3, desired_capacity: 3, max_size: 3 },
        multiStep: { max_size: 9, labels: { tier: 'gold' }, default_cooldown: 120 },
      },
    },
    drains: true,
    shortestWait: 100,
  },
};

function hdinsight(subject: Subject): UpgradeSubject {
  const { name, storage_account: containers } = Object(firstBase(subject).manifest.spec);
  const storage_account = containers.map((each) => ({
    ...each,
    storage_container_url: `${each.storage_container_url}-next`,
  }));
  return { createFirst: { apart: { name: `next-${name}`, storage_account }, failing: { 'azure.fail_create': true } } };
}

export function upgradesOf(subject: Subject): UpgradeSubject {
  const upgrades = subject.kind.startsWith('azurerm_hdinsight_') ? hdinsight(subject) : SUBJECTS[subject.kind];
  if (!upgrades) throw new Error(`${subject.kind} has no entry in test/chaos/upgrades/subjects.ts.`);
  return upgrades;
}

/** The five HDInsight kinds share all the code of an upgrade, so two get the exhaustive runs. Random runs take all. */
export const isExhausted = ({ kind }: Subject): boolean =>
  !kind.startsWith('azurerm_hdinsight_') || /_(spark|kafka)_/.test(kind);
