import { OWNER_TAG } from '../../../model/kind.ts';
import { TAG_PERMISSIONS } from './account-tags.ts';
import type { PoolUpdate } from './builder.ts';
import type { PoolObservation } from './observe.ts';

export const PREPAID_WARNING =
  'Buying prepaid machines cannot be undone: each is paid for its whole period, and outlives a shrink or a delete.';
export const DISKS_WARNING = 'Data disks without delete_with_instance outlive their machines, and stay billed.';

/** Why the pool that follows this one may not get its ownership tag, where no read can settle that. */
export function ownerTagWarning({ owner, facts }: PoolObservation): string | undefined {
  const risk = `If this pool is to be built again, TKE may refuse the new one after the delete, for want of its ${OWNER_TAG} tag.`;
  if (facts.tagsDenied) return `${risk} The account is denied the tag calls; allow ${TAG_PERMISSIONS} first.`;
  if (owner) return undefined;
  return `${risk} Drover did not build this one, so check that the account allows tag:CreateTag and has room for another value of that key.`;
}

export function warnOfResize(plan: PoolUpdate): void {
  const resize = plan.steps.find(({ step }) => step === 'resize');
  if (!resize) return;
  const { auto_scaling_config: launch, enable_auto_scale } = plan.next;
  if (resize.destructive && launch?.instance_charge_type === 'PREPAID') {
    plan.warn('Prepaid machines are paid for until they expire, even once they leave the pool.');
  }
  if (resize.destructive && launch?.data_disk?.some((disk) => !disk.delete_with_instance)) plan.warn(DISKS_WARNING);
  if (resize.covers.length === 0) plan.warn('The new bounds exclude the present number of nodes, so that changes too.');
  if (enable_auto_scale) {
    plan.warn('The number of nodes is set once. After that the autoscaler may move it, which is not drift.');
  }
}

/** Says which nodes the new settings reach. */
export function warnOfSettings(plan: PoolUpdate): void {
  if (plan.changesField('labels', 'taints')) {
    plan.warn('Label and taint edits reach running nodes at once, and can evict their pods.');
  }
  if (plan.steps.some(({ step, outdates }) => outdates || step === 'setInstanceTypes')) {
    plan.warn(
      'Edits to the launch configuration, the OS and the scripts reach new nodes only. Running nodes stay as they are.',
    );
  }
  if (plan.changesField('enhanced_security_service')) {
    plan.warn('The security agent is switched on running nodes as well as new ones.');
  }
}

/** Warns of what no later edit can take back. */
export function warnOfNoReturn(plan: PoolUpdate): void {
  const grows = plan.steps.some(({ step, destructive }) => step === 'resize' && !destructive);
  const mayGrow = plan.next.enable_auto_scale && plan.changesField('enable_auto_scale', 'max_size');
  const termsChange = plan.changesField('instance_charge_type', 'instance_charge_type_prepaid_period');
  if (plan.next.auto_scaling_config?.instance_charge_type === 'PREPAID' && (grows || mayGrow || termsChange)) {
    plan.warn(PREPAID_WARNING);
  }
  const hadGroups = plan.observed.spec.auto_scaling_config?.orderly_security_group_ids?.length;
  if (plan.changesField('orderly_security_group_ids') && !hadGroups) {
    plan.warn('Adding the first security group cannot be undone: Auto Scaling can replace it, but not remove it.');
  }
}
