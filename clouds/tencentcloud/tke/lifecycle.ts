import { isDeepStrictEqual } from 'node:util';
import { counted } from '../../../model/display/counted.ts';
import type { DeletePlan, Plan, Problem } from '../../../model/kind.ts';
import { shapeAt } from '../../../model/spec/paths.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import { PlanBuilder } from '../../kit/plan-builder.ts';
import { type Problems, problemsIn } from '../../kit/rules.ts';
import type { PoolObservation } from './observe.ts';
import { autoscalerStep, instanceTypesStep } from './plan.ts';
import { groupParameters, requestOf, startsEmpty } from './requests.ts';
import { type Spec, schema } from './schema.ts';
import { sizeSteps } from './sizing.ts';
import type { Planned } from './steps.ts';
import { DISKS_WARNING, ownerTagWarning, PREPAID_WARNING } from './warnings.ts';

const at = problemsIn();

export function planCreate(spec: Spec): Plan {
  const { min_size, max_size, desired_capacity } = spec;
  const nodes = startsEmpty(spec) ? 0 : (desired_capacity ?? min_size);
  const summary = `Create node pool ${spec.name} in ${spec.cluster_id} with ${nodes} nodes`;
  const plan = new PlanBuilder<Planned>();
  plan.add({ step: 'create', input: null, summary, covers: [] });

  if (spec.auto_scaling_config.backup_instance_types?.length) plan.add(instanceTypesStep(spec));
  plan.add(...groupSteps(spec));
  if (startsEmpty(spec)) {
    plan.add(...sizeSteps({ min: 0, desired: 0, max: max_size }, { min_size, desired_capacity }, ''));
    if (spec.enable_auto_scale) plan.add(autoscalerStep(true));
  }

  warnOfCreate(plan, spec);
  return plan.build();
}

/** TKE refuses a group's name in a create, and may drop the others. The Terraform provider sets them afterwards too. */
const SET_AFTER_CREATE = [
  'scaling_group_name',
  'zones',
  'scaling_group_project_id',
  'default_cooldown',
  'termination_policies',
] as const;

function groupSteps(spec: Spec): Planned[] {
  const isDefault = (field: string, value: unknown): boolean =>
    value === undefined || isDeepStrictEqual(value, shapeAt(shapeOf(schema), [field])?.rule.resetsTo ?? []);
  const fields: string[] = SET_AFTER_CREATE.filter((field) => !isDefault(field, spec[field]));
  if (fields.length === 0) return [];
  const input = { AutoScalingGroupId: '', ...requestOf(groupParameters(spec), (field) => fields.includes(field)) };
  return [{ step: 'modifyGroup', input, summary: `Set ${fields.join(', ')}`, covers: fields.map((field) => [field]) }];
}

function warnOfCreate(plan: PlanBuilder<Planned>, spec: Spec): void {
  if (spec.delete_keep_instance) {
    plan.warn(
      'delete_keep_instance is true (the default): deleting this pool will leave its machines running and billed.',
    );
  }
  if (!spec.auto_scaling_config.orderly_security_group_ids?.length) {
    plan.warn('TKE may refuse a pool without a security group; set auto_scaling_config.orderly_security_group_ids.');
  }
  if (spec.auto_scaling_config.instance_charge_type === 'PREPAID') plan.warn(PREPAID_WARNING);
  if (spec.node_config?.data_disk?.some((disk) => disk.disk_partition)) {
    plan.warn('disk_partition is meant for existing machines, and can keep the disks of new ones from being mounted.');
  }
}

export function whyNotDisposable(spec: Spec): Problem | undefined {
  if (spec.auto_scaling_config.instance_charge_type === 'PREPAID') {
    const message = 'prepaid machines outlive their pool, so a new pool would be paid for on top of them';
    return at('auto_scaling_config.instance_charge_type', message);
  }
  if (spec.delete_keep_instance) {
    const message =
      'is true (the default), so deleting the pool would leave its machines running and billed; set it to false';
    return at('delete_keep_instance', message);
  }
  if (spec.deletion_protection)
    return at('deletion_protection', 'is on, so the pool cannot be deleted; set it to false');
  return undefined;
}

export function planDelete(desired: Spec, observed: PoolObservation): DeletePlan {
  const { lifeState, machines, addedByHand } = observed.facts;
  const keepMachines = desired.delete_keep_instance;
  const kept = keepMachines ? machines.all : [];
  if (lifeState === 'deleting') return { steps: [], wait: 'the pool is deleting', kept };
  const plan = new PlanBuilder<Planned>();
  plan.refuseAll(deleteRules(keepMachines, observed));
  if (plan.isRefused) return plan.build();

  const summary = `Delete the pool and ${keepMachines ? 'keep' : 'destroy'} its ${counted(machines.all.length, 'machine')}`;
  const leavesDisks = observed.spec.auto_scaling_config?.data_disk?.some((disk) => !disk.delete_with_instance);
  // Machines that are kept leave the cluster too.
  const removes = { ids: machines.all };
  plan.add({ step: 'delete', input: { keepMachines }, summary, covers: [], destructive: true, removes });
  if (kept.length > 0) {
    plan.warn(
      `${kept.length} machines leave the cluster but keep running, and keep their bill. Set delete_keep_instance: false to destroy them.`,
    );
  }
  if (!keepMachines && addedByHand > 0) plan.warn(`${addedByHand} of the machines were added to the pool by hand.`);
  if (!keepMachines && leavesDisks) plan.warn(DISKS_WARNING);
  const tagWarning = ownerTagWarning(observed);
  if (tagWarning && !whyNotDisposable(desired)) plan.warn(tagWarning);
  return { ...plan.build(), wait: whyNotYet(keepMachines, observed), kept };
}

function whyNotYet(keepMachines: boolean, { spec, facts, health }: PoolObservation): string | undefined {
  if (facts.lifeState === 'updating') return 'the pool is updating';
  // Machines that are still being bought are not listed, so they would outlive the pool unrecorded.
  const outliving = keepMachines || spec.auto_scaling_config?.instance_charge_type === 'PREPAID';
  const buying = facts.bought < facts.sizes.desired && facts.failures.length === 0 && health.state !== 'broken';
  return outliving && buying ? 'machines that would outlive the pool are still being bought' : undefined;
}

/** These go by the observed pool, which may differ from the manifest. */
function* deleteRules(keepMachines: boolean, { spec, facts }: PoolObservation): Problems {
  if (spec.deletion_protection) yield at('deletion_protection', 'is on in the cloud; set it to false and apply first');
  const { prepaid } = facts.machines;
  if (!keepMachines && prepaid.length > 0) {
    const message = `${prepaid.length} machines, such as ${prepaid[0]}, are prepaid and Drover never destroys those; set it to true and apply first`;
    yield at('delete_keep_instance', message);
  }
}
