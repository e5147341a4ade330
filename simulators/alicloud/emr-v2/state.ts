import type { GroupConfig, NodeAttributes, ScalingPolicy, Script, Subscription, Tag } from './models.ts';

/** Names in capitals are the API's, and are replied as they stand. */

export interface Reason {
  Code: string;
  Message: string;
}

export interface Renewal {
  AutoRenew?: boolean;
  AutoRenewDuration?: number;
  AutoRenewDurationUnit?: 'Month' | 'Year';
}

export interface Node extends Renewal {
  NodeId: string;
  NodeName: string;
  NodeState: 'Pending' | 'Running' | 'Stopping' | 'Stopped';
  InstanceType?: string;
  CreateTime: number;
}

export interface Group {
  view: Omit<GroupConfig, 'NodeCount' | 'SubscriptionConfig' | 'AutoScalingPolicy'> & {
    NodeGroupId: string;
    NodeGroupState: 'RUNNING' | 'CREATING' | 'INCREASING' | 'DECREASING' | 'RESIZING' | 'TERMINATED';
    StateChangeReason?: Reason;
  };
  nodes: Node[];
  /** How many nodes it has ever had, which numbers the next. */
  launched: number;
  listedAt: number;
  policy?: ScalingPolicy & { ScalingPolicyId: string };
}

export interface ConfigItem {
  ApplicationName: string;
  ConfigFileName: string;
  ConfigItemKey: string;
  ConfigItemValue: string;
  InitValue?: string;
  Custom: boolean;
  Description?: string;
  /** Unset on an item that nobody has set. */
  Modifier?: string;
  NodeGroupId?: string;
}

export interface Purchase {
  groupId: string;
  count: number;
  renewal: Renewal;
}

export type Work =
  | { type: 'CREATE_CLUSTER'; purchases: Purchase[]; endsAs: string }
  | { type: 'INCREASE_NODES'; purchase: Purchase; least: number; shortage?: string }
  | { type: 'DECREASE_NODES'; groupId: string; nodeIds: string[]; seconds?: number }
  | { type: 'INCREASE_DISK_SIZE'; groupId: string; size: number }
  | { type: 'CONVERT_PAYMENT'; groupIds: string[]; terms?: Subscription; autoRenew: boolean }
  | { type: 'UPDATE_CONFIGS' }
  | { type: 'DELETE_CLUSTER' };

export interface Operation {
  OperationId: string;
  OperationState: string;
  StateChangeReason?: Reason;
  CreateTime: number;
  /** Unset while its order is unpaid. */
  StartTime?: number;
  EndTime?: number;
  work: Work;
}

export interface Cluster {
  view: {
    ClusterId: string;
    ClusterName: string;
    ClusterType: string;
    ClusterState: string;
    StateChangeReason?: Reason;
    RegionId: string;
    PaymentType: string;
    SubscriptionConfig?: Subscription;
    ReleaseVersion: string;
    DeployMode: string;
    SecurityMode: string;
    NodeAttributes: NodeAttributes;
    DeletionProtection: boolean;
    Description?: string;
    LogCollectStrategy: string;
    ResourceGroupId: string;
    Tags: Tag[];
    CreateTime: number;
  };
  listedAt: number;
  applications: string[];
  configs: ConfigItem[];
  scripts: (Script & { ScriptId: string })[];
  groups: Group[];
  operations: Operation[];
}

export interface State {
  clusters: Record<string, Cluster>;
  tokens: Record<string, { at: number; digest: string; reply: { ClusterId: string; OperationId: string } }>;
}

export function isBilled({ view }: Cluster): boolean {
  return !view.ClusterState.startsWith('TERMINATED');
}

export function livingGroups(cluster: Cluster): Group[] {
  return cluster.groups.filter(({ view }) => view.NodeGroupState !== 'TERMINATED');
}

export function groupById(cluster: Cluster, id: string | undefined): Group | undefined {
  return livingGroups(cluster).find(({ view }) => view.NodeGroupId === id);
}

export function groupByName(cluster: Cluster, name: string | undefined): Group | undefined {
  return livingGroups(cluster).find(({ view }) => view.NodeGroupName === name);
}
