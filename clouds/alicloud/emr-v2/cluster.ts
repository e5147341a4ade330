import type { Kind } from '../../../model/kind.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import type { AlicloudClient } from '../client/client.ts';
import { ALICLOUD } from '../client/index.ts';
import { ecsShortages } from '../ecs/shortages.ts';
import { adoptedGroupRules } from '../emr/group-names.ts';
import { malformedIds } from '../emr/id-forms.ts';
import { BILLING } from './billing.ts';
import { demandsOf } from './demands.ts';
import { type Facts, liveOutlines, outlineOf } from './facts.ts';
import { footprint } from './footprint.ts';
import { find, list, observe } from './observe/cluster.ts';
import { glanceAt } from './observe/glance.ts';
import { missingPermissions } from './permissions.ts';
import { planCreate, planDelete, whyNotDisposable } from './plan/lifecycle.ts';
import { planUpdate } from './plan/update.ts';
import { declaredNodes, removals } from './removals.ts';
import { ROLLING } from './rolling.ts';
import { createRules, rules } from './rules/cluster.ts';
import { inertSettings } from './rules/inert.ts';
import { rebuildRules } from './rules/rebuild.ts';
import { groupIdUses } from './rules/software.ts';
import { clusterSchema, type Spec } from './schema/cluster.ts';
import { STEPS } from './steps/index.ts';

export const EMR_V2_CLUSTER: Kind<Spec, AlicloudClient, Facts> = {
  name: 'alicloud_emrv2_cluster',
  about: 'An Alibaba Cloud E-MapReduce cluster, through the API of 2021-03-20.',
  cloud: ALICLOUD,
  regional: true,
  schema: clusterSchema,
  externalId: { pattern: /^c-[0-9a-z]+$/, example: 'c-b933c5aac8fe1234' },
  timeouts: { create: 3600, update: 7200, delete: 2700 },
  steps: STEPS,

  rules: (spec) => [...rules(spec)],
  createRules: (spec) => [...createRules(spec)],
  valueRules: (spec) => malformedIds(shapeOf(clusterSchema), spec),
  warnings: (spec) => [...inertSettings(spec)],
  missingPermissions,
  async preflight(_client, desired, replacing) {
    const message = 'gives the id of a group that goes with the old cluster; name the group instead';
    return replacing ? groupIdUses(desired).map((path) => ({ path, message })) : [];
  },
  shortages: (client, purchase) => ecsShortages(client, purchase, demandsOf),
  billing: BILLING,
  rolling: ROLLING,
  rebuildRules: (desired, observed) => [...rebuildRules(desired, observed)],
  adoptionRules: (desired, observed) => [
    ...adoptedGroupRules('node_groups', desired.node_groups.map(outlineOf), liveOutlines(observed)),
  ],
  whyNotDisposable,
  nameOf: (spec) => spec.cluster_name,
  declaredNodes,
  footprint,
  removals,

  observe,
  glanceAt,
  find,
  list,

  planCreate,
  plan: planUpdate,
  planDelete,
};
