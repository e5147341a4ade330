import type { Switch } from '../../cloud.ts';

export const SWITCHES = {
  'alicloud.create_ends_as': {
    default: 'RUNNING',
    about: 'How a new EMR v2 cluster ends up: RUNNING, START_FAILED or TERMINATED_WITH_ERRORS.',
  },
  'alicloud.delete_fails': { default: false, about: 'Deleting an EMR v2 cluster ends in TERMINATE_FAILED.' },
  'alicloud.stock': { default: 500, about: 'The most nodes that one EMR v2 scale-out can get.' },
  'alicloud.short_of': {
    default: 'nothing',
    about: 'Every EMR create and scale-out is refused for want of stock, quota or balance.',
  },
  'alicloud.decommission_seconds': {
    default: 300,
    about: "How long YARN waits for a node's tasks, where its EMR v2 group has graceful decommission on.",
  },
  'alicloud.managed_scaling': { default: false, about: 'Every EMR v2 cluster has a managed scaling policy.' },
  'alicloud.denied_actions': { default: '', about: 'Actions that RAM denies to the caller, separated by commas.' },
  'alicloud.orders_paid': { default: false, about: 'Someone pays each EMR v2 order that was placed unpaid.' },
  'alicloud.unpaid_operation_state': {
    default: 'HUMAN_PROCESSING',
    about: 'The state of an operation whose order is unpaid.',
    unconfirmed: ['IN_PROGRESS'],
  },
  'alicloud.missing_cluster_code': {
    default: 'NotFound.Cluster',
    about: 'The error code for an EMR v2 cluster that does not exist.',
    unconfirmed: ['InvalidParameter.ClusterId', 'ClusterNotFound', 'InvalidClusterId', 'InvalidParameter'],
  },
  'alicloud.keeps_deleted_clusters': {
    default: true,
    about: 'A deleted EMR v2 cluster still reads, as TERMINATED.',
    unconfirmed: [false],
  },
  'alicloud.lists_deleted_groups': {
    default: false,
    about: 'A deleted node group stays listed, as TERMINATED.',
    unconfirmed: [true],
  },
  'alicloud.fills_new_groups': {
    default: false,
    about: 'CreateNodeGroup honours NodeCount.',
    unconfirmed: [true],
  },
  'alicloud.missing_policy_reply': {
    default: 'nothing',
    about: 'What EMR says where a group or cluster has no scaling policy: nothing, a blank policy, or an error.',
    unconfirmed: ['blank', 'error'],
  },
  'alicloud.lists_default_configs': {
    default: true,
    about: 'ListApplicationConfigs includes items that were never changed.',
    unconfirmed: [false],
  },
  'alicloud.disk_growth_has_operation': {
    default: true,
    about: 'IncreaseNodesDiskSize returns an operation id.',
    unconfirmed: [false],
  },
  'alicloud.refuses_changed_token': {
    default: false,
    about: 'RunCluster refuses a client token that comes again with other parameters.',
    unconfirmed: [true],
  },
  'alicloud.short_stock_adds': {
    default: 'stock',
    about: 'What a scale-out with a minimum gets when stock is short: all the stock, or only that minimum.',
    unconfirmed: ['minimum'],
  },
  'alicloud.last_page_token': {
    default: 'empty',
    about: 'The NextToken of the last page: empty, that of the next page, or the same as gives this page.',
    unconfirmed: ['next', 'same'],
  },
  'alicloud.failed_cluster_has_configs': {
    default: true,
    about: 'The configs of an EMR v2 cluster can be read when it is not RUNNING.',
    unconfirmed: [false],
  },
  'alicloud.lists_strategies': {
    default: true,
    about: "A node group's spot, resize and deployment set strategies are returned.",
    unconfirmed: [false],
  },
  'alicloud.new_group_needs_count': {
    default: true,
    about: 'CreateNodeGroup requires NodeCount.',
    unconfirmed: [false],
  },
  'alicloud.create_needs_login': {
    default: false,
    about: 'RunCluster requires a key pair or a root password.',
    unconfirmed: [true],
  },
} satisfies Record<string, Switch>;
