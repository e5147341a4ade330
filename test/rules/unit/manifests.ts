import { loadKind, loadStarter } from '../../../clouds/registry.ts';
import { validateManifest } from '../../../clouds/validate.ts';
import { withValues } from '../../../model/manifest/schedule.ts';
import { checkRules } from '../../../model/rules/check.ts';
import { shapeOf } from '../../../model/spec/shape.ts';

export const EMR = 'alicloud_emrv2_cluster';
export const EMR_V1 = 'alicloud_emr_cluster';
export const SPARK = 'azurerm_hdinsight_spark_cluster';
export const POOL = 'tencentcloud_kubernetes_node_pool';

export async function valid(document) {
  const validation = await validateManifest(document);
  if (!validation.ok) throw new Error(JSON.stringify(validation.errors));
  return validation;
}

/** The kind's starter with these values by field path, and these settings around the spec. */
export async function starterWith(kindName: string, values = {}, settings = {}) {
  const starter = (await loadStarter(kindName))('risk-dev-a');
  const spec = withValues(shapeOf((await loadKind(kindName)).schema), starter.spec, values);
  return valid({ kind: kindName, name: 'risk-dev-a', ...starter, spec, ...settings });
}

export const scheduleOf = (...sets) => ({
  schedule: { rules: sets.map((set, hour) => ({ at: `0 ${hour} * * *`, set })) },
});

export const taskGroup = (name: string, values = {}) => ({
  [`node_groups.${name}`]: {
    node_group_name: name,
    node_group_type: 'TASK',
    node_count: 2,
    instance_types: ['ecs.g7.xlarge'],
    system_disk: { category: 'cloud_essd', size: 80 },
    data_disks: [{ category: 'cloud_essd', size: 80 }],
    ...values,
  },
});

export const PUBLIC_POOL = {
  'auto_scaling_config.public_ip_assigned': true,
  'auto_scaling_config.internet_max_bandwidth_out': 10,
};

export function rulesWith(guardrail) {
  const { rules, findings } = checkRules({ guardrails: [{ name: 'limit', ...guardrail }] });
  if (findings.length > 0) throw new Error(JSON.stringify(findings));
  return rules;
}
