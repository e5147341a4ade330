import { inBatches } from '../../../model/batches.ts';
import type { Partly, Plan, PlanInput } from '../../../model/kind.ts';
import type { Path } from '../../../model/spec/paths.ts';
import type { Runbook } from '../../kit/plan-builder.ts';
import { PAGE_SIZE } from '../client/pages.ts';
import { PoolUpdate } from './builder.ts';
import type { Facts } from './observe.ts';
import { groupParameters, launchParameters, poolParameters } from './requests.ts';
import { rules } from './rules.ts';
import { fieldOf, GROUP, type Spec } from './schema.ts';
import { type SizeEdits, sizeSteps } from './sizing.ts';
import type { Planned } from './steps.ts';
import { warnOfNoReturn, warnOfResize, warnOfSettings } from './warnings.ts';

const RUNBOOK: Runbook<PoolUpdate> = [
  // The autoscaler is turned off first and on last, so that it does not act while the sizes change.
  turnAutoscalerOff,
  // Before the launch configuration: the setting is read from there, so an interrupted edit still shows as a change.
  switchSecurityAgents,
  modifyLaunch,
  clearLaunch,
  setInstanceTypes,
  modifyGroup,
  modifyPool,
  // After the settings, so that new nodes get all of them.
  resize,
  turnAutoscalerOn,
  warnOfResize,
  warnOfSettings,
  warnOfNoReturn,
];

export function planUpdate(input: PlanInput<Spec, Facts>): Plan {
  const plan = new PoolUpdate(input);
  refuseConflicts(plan);
  return plan.isRefused ? plan.build() : plan.follow(RUNBOOK);
}

/** For each field whose rule involves other values, the fields whose change can break that rule. */
const RULE_INPUTS: Record<string, string[]> = {
  min_size: ['min_size', 'max_size'],
  desired_capacity: ['desired_capacity'],
  public_ip_assigned: ['public_ip_assigned', 'internet_max_bandwidth_out'],
};

/** A valid manifest can still conflict with a value that it leaves to the cloud, or that a policy holds back. */
function refuseConflicts(plan: PoolUpdate): void {
  for (const { path, message } of rules(plan.next as Spec)) {
    const field = fieldOf(path);
    for (const changed of plan.changedPaths(...(RULE_INPUTS[field] ?? []))) {
      plan.refuse(changed, `with the values that stay as the cloud has them, ${field} ${message}`);
    }
  }
}

const named = (covers: Path[]): string => [...new Set(covers.map(fieldOf))].join(', ');

/** The pool's own fields that reach new nodes only. */
const NEW_NODE_FIELDS = ['node_os', 'node_os_type', 'user_data', 'pre_start_user_script'];

const outdating = (outdates: boolean): Pick<Planned, 'outdates'> => (outdates ? { outdates: GROUP } : {});

export function autoscalerStep(on: boolean): Planned {
  const summary = `Turn the autoscaler ${on ? 'on' : 'off'}`;
  return { step: 'modifyPool', input: { request: { EnableAutoscale: on } }, summary, covers: [['enable_auto_scale']] };
}

function turnAutoscalerOff(plan: PoolUpdate): void {
  if (plan.changesField('enable_auto_scale') && !plan.next.enable_auto_scale) plan.add(autoscalerStep(false));
}

function turnAutoscalerOn(plan: PoolUpdate): void {
  if (plan.changesField('enable_auto_scale') && plan.next.enable_auto_scale) plan.add(autoscalerStep(true));
}

function switchSecurityAgents(plan: PoolUpdate): void {
  if (!plan.changesField('enhanced_security_service')) return;
  const { agents } = plan.observed.facts;
  if (plan.next.auto_scaling_config?.enhanced_security_service) {
    const withoutAgent = agents.filter(({ agent }) => !agent).map(({ machine }) => machine);
    for (const input of inBatches(withoutAgent, PAGE_SIZE)) {
      const summary = `Install the security agent on ${input.length} of the running nodes`;
      plan.add({ step: 'installAgents', input, summary, covers: [] });
    }
    return;
  }
  for (const { machine, agent } of agents) {
    const summary = `Remove the security agent from ${machine}`;
    if (agent) plan.add({ step: 'removeAgent', input: { machine, agent }, summary, covers: [] });
  }
}

function modifyLaunch(plan: PoolUpdate): void {
  const { launchId, automationTools } = plan.observed.facts;
  const launch = { ...plan.next.auto_scaling_config };
  // WanIP is what an unset type reads as, and the vendor asks for it to be left out.
  if (launch.ipv4_address_type === 'WanIP' && !plan.changesField('ipv4_address_type')) {
    launch.ipv4_address_type = undefined;
  }
  const call = plan.callFor(launchParameters(launch, automationTools));
  if (!call) return;
  const input = { LaunchConfigurationId: launchId, ...call.request };
  const { covers } = call;
  // The security agent is switched on running nodes too.
  const outdates = covers.some((path) => fieldOf(path) !== 'enhanced_security_service');
  plan.add({
    step: 'modifyLaunch',
    input,
    summary: `Set ${named(covers)} for new nodes`,
    covers,
    ...outdating(outdates),
  });
}

/** The modify call cannot empty these three settings. */
function clearLaunch(plan: PoolUpdate): void {
  const { data_disk, host_name, instance_name } = plan.next.auto_scaling_config ?? {};
  const call = plan.callFor({
    ClearDataDisks: { from: ['data_disk'], value: !data_disk?.length || undefined },
    ClearHostNameSettings: { from: ['host_name', 'host_name_style'], value: !host_name || undefined },
    ClearInstanceNameSettings: { from: ['instance_name', 'instance_name_style'], value: !instance_name || undefined },
  });
  if (!call) return;
  const input = { LaunchConfigurationId: plan.observed.facts.launchId, ...call.request };
  const { covers } = call;
  plan.add({ step: 'clearLaunch', input, summary: `Clear ${named(covers)} for new nodes`, covers, outdates: GROUP });
}

export function instanceTypesStep({ auto_scaling_config: launch }: Partly<Spec>): Planned {
  const input = [launch?.instance_type ?? '', ...(launch?.backup_instance_types ?? [])];
  const covers = [['auto_scaling_config', 'backup_instance_types']];
  return { step: 'setInstanceTypes', input, summary: `Set the instance types to ${input.join(', ')}`, covers };
}

function setInstanceTypes(plan: PoolUpdate): void {
  if (plan.changesField('backup_instance_types')) plan.add(instanceTypesStep(plan.next));
}

function modifyGroup(plan: PoolUpdate): void {
  const call = plan.callFor(groupParameters(plan.next));
  if (!call) return;
  const input = { AutoScalingGroupId: plan.observed.facts.groupId, ...call.request };
  plan.add({ step: 'modifyGroup', input, summary: `Set ${named(call.covers)}`, covers: call.covers });
}

function modifyPool(plan: PoolUpdate): void {
  const call = plan.callFor(poolParameters(plan.next));
  if (!call) return;
  const input = { request: call.request, owner: plan.observed.owner };
  const outdates = plan.changesField(...NEW_NODE_FIELDS);
  plan.add({
    step: 'modifyPool',
    input,
    summary: `Set ${named(call.covers)}`,
    covers: call.covers,
    ...outdating(outdates),
  });
}

function resize(plan: PoolUpdate): void {
  const { spec, facts } = plan.observed;
  const edited = (field: keyof SizeEdits): number | undefined =>
    plan.changesField(field) ? plan.next[field] : undefined;
  const edits = {
    min_size: edited('min_size'),
    max_size: edited('max_size'),
    desired_capacity: edited('desired_capacity'),
  };
  // A pool that could not buy its machines is observed as what it has, while Tencent keeps the number that it accepted.
  // A resize starts from the observed number. New bounds alone must contain Tencent's.
  const { desired_capacity: observed = facts.sizes.desired } = spec;
  const now = plan.changesField('desired_capacity') ? { ...facts.sizes, desired: observed } : facts.sizes;
  plan.add(...sizeSteps(now, edits, facts.groupId));
}
