import type { Switch } from '../cloud.ts';

export const SWITCHES: Record<string, Switch> = {
  'azure.put_on_existing': {
    default: 'ignored',
    about: 'A PUT to an existing cluster is answered 200 and `ignored`, or is a `conflict`.',
    unconfirmed: ['conflict'],
  },
  'azure.during_operation': {
    default: 'state',
    about:
      'What a read shows during an update: a busy `state`, `nothing`, or the new worker `count` on a running cluster.',
    unconfirmed: ['nothing', 'count'],
  },
  'azure.missing_cluster': {
    default: 'wrapped',
    about: "The 404 for a missing cluster is Resource Manager's `wrapped` one, or HDInsight's `flat` one.",
    unconfirmed: ['flat'],
  },
  'azure.delete_missing': {
    default: 204,
    about: 'The status for deleting what is already gone.',
    unconfirmed: [404],
  },
  'azure.resize_under_autoscale': {
    default: false,
    about: 'Whether a resize is accepted while autoscale is on.',
    unconfirmed: [true],
  },
  'azure.signed_operation_urls': {
    default: true,
    about: 'Operation URLs carry a signature of about 3 KB, and are refused without it.',
    unconfirmed: [false],
  },
  'azure.validation_checks_keys': {
    default: false,
    about: 'The dry run tries each storage key, and reports that it does not work.',
    unconfirmed: [true],
  },
  'azure.upper_case_sizes': {
    default: false,
    about: 'VM sizes come back in upper case instead of lower.',
    unconfirmed: [true],
  },
  'azure.prefixed_a_sizes': {
    default: false,
    about: 'The sizes A5 to A11 come back with Standard_ in front.',
    unconfirmed: [true],
  },
  'azure.billing_sizes': {
    default: 'both',
    about: "A region's billing specs give its VM sizes as `names`, as `properties`, as `both` or as `neither`.",
    unconfirmed: ['names', 'properties', 'neither'],
  },
  'azure.page_size': { default: 50, about: 'Clusters in one page of a list.', unconfirmed: [2] },
  'azure.tags_patch': { default: 'replaces', about: 'A PATCH `replaces` the tag map, or `merges` into it.' },
  'azure.fail_create': {
    default: false,
    about: 'A create is accepted and then fails, leaving the cluster in state Error.',
  },
  'azure.updates': {
    default: 'work',
    about: 'Long-running updates `work`, `fail`, or report success and are `ignored`.',
  },
  'azure.core_quota': { default: 0, about: 'Cores allowed in each region; 0 is no limit.' },
  'azure.family_quota': {
    default: 0,
    about: 'Cores allowed of each family of VM sizes in each region; 0 is no limit.',
  },
  'azure.capacity': {
    default: 'enough',
    about:
      'A request for more nodes finds `enough`, is `refused` with SkuNotAvailable, or `fails` late with AllocationFailed.',
  },
  'azure.unpriced_sizes': {
    default: 'none',
    about: 'VM sizes, or the disks S30 and P30, that have no Consumption row in the price list, separated by commas.',
  },
  'azure.price_page_size': { default: 500, about: 'Rows in one page of the price list.' },
  'azure.denied_action': { default: 'none', about: 'A call that the role does not allow, by its operation id.' },
};
