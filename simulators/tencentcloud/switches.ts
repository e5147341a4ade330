import type { Switch } from '../cloud.ts';

const either = (usual: boolean, about: string): Switch => ({ default: usual, about, unconfirmed: [!usual] });

export const SWITCHES: Record<string, Switch> = {
  'tencentcloud.sold_out': {
    default: '',
    about: 'Instance types that cannot be bought, separated by commas, or * for all. The pool is still created.',
  },
  'tencentcloud.stale_stock': { default: false, about: 'Types that are sold out are still listed as on sale.' },
  'tencentcloud.unpriced': {
    default: '',
    about:
      'Instance and disk types that are quoted no price, separated by commas, or * for all. They are still billed.',
  },
  'tencentcloud.short_of': {
    default: '',
    about: 'With quota or balance, no machine can be bought. With groups, a create is refused.',
  },
  'tencentcloud.needs_person': {
    default: '',
    about: 'With project or launch_configuration, a scaling group refuses edits. With identity, a resize is refused.',
  },
  'tencentcloud.denied': { default: '', about: 'Actions that the credential may not call, separated by commas.' },
  'tencentcloud.values_per_tag_key': { default: 1000, about: 'How many values the account may have for one tag key.' },
  'tencentcloud.agent_install_fails': { default: false, about: 'The command that installs the security agent fails.' },
  'tencentcloud.stuck_machines': {
    default: '',
    about: 'Machines that DeleteClusterInstances reports as failed, separated by commas, or * for all.',
  },
  'tencentcloud.budget_blocks': { default: false, about: 'A disruption budget forbids every eviction.' },
  'tencentcloud.budget_allows_one': {
    default: false,
    about: 'A disruption budget forbids an eviction until the last evicted pod is ready on another node.',
  },
  'tencentcloud.no_public_endpoint': { default: false, about: "No cluster's Kubernetes API is open to the internet." },
  'tencentcloud.tags_must_exist': either(true, 'A create or a modify is refused for a tag that the account lacks.'),
  'tencentcloud.unique_pool_names': either(false, 'A second pool of the same name in a cluster is refused.'),
  'tencentcloud.create_needs_security_group': either(true, 'A create without a security group is refused.'),
  'tencentcloud.create_keeps_group_settings': either(
    true,
    'A create honours project, cooldown, termination policy and zones.',
  ),
  'tencentcloud.enforces_deletion_protection': either(true, 'The API itself refuses to delete a protected pool.'),
  'tencentcloud.repeated_delete_fails': either(true, 'Deleting a pool that is going or gone is an error.'),
  'tencentcloud.old_not_found_code': either(false, 'A missing pool reads as InternalError.UnexpectedInternal.'),
  'tencentcloud.scripts_as_text': either(false, 'Scripts come back decoded.'),
  'tencentcloud.zones_returned': either(true, 'A scaling group in a VPC reports the zones that it was given.'),
  'tencentcloud.empty_list_clears': either(true, 'An empty list removes the last tag or annotation.'),
  'tencentcloud.modify_resets_omitted': either(
    false,
    'A modify resets what it leaves out of the parameters that the Terraform provider sends together.',
  ),
  'tencentcloud.denies_while_updating': either(
    true,
    'A resize or new instance types get OperationDenied while the pool is updating.',
  ),
  'tencentcloud.modify_resets_services': either(false, 'An enhanced service that a modify leaves out is turned on.'),
  'tencentcloud.activities_oldest_first': either(false, 'Scaling activities are listed oldest first.'),
  'tencentcloud.removal_lowers_desired': either(
    true,
    'DeleteClusterInstances lowers the desired number. Otherwise Auto Scaling buys again a minute later.',
  ),
};
