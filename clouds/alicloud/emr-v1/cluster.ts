import type { Kind } from '../../../model/kind.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import { lowerCounts } from '../../kit/shrinks.ts';
import type { AlicloudClient } from '../client/client.ts';
import { ALICLOUD } from '../client/index.ts';
import { missingEcsPermissions } from '../ecs/permissions.ts';
import { ecsShortages } from '../ecs/shortages.ts';
import { adoptedGroupRules } from '../emr/group-names.ts';
import { malformedIds } from '../emr/id-forms.ts';
import { BILLING } from './billing.ts';
import { demandsOf } from './demands.ts';
import { type Facts, liveOutlines, outlineOf } from './facts.ts';
import { footprint } from './footprint.ts';
import { find, list, observe } from './observe/cluster.ts';
import { glanceAt } from './observe/glance.ts';
import { planCreate, planDelete, whyNotDisposable } from './plan/lifecycle.ts';
import { planUpdate } from './plan/update.ts';
import { preflight } from './preflight.ts';
import { rebuildRules } from './rebuild.ts';
import { createRules, inertSettings, rules } from './rules.ts';
import { clusterSchema, type Spec } from './schema/cluster.ts';
import { STEPS } from './steps/index.ts';

const declaredNodes = (spec: Spec): Record<string, number> =>
  Object.fromEntries(spec.host_group.map((group) => [group.host_group_name, group.node_count]));

export const EMR_V1_CLUSTER: Kind<Spec, AlicloudClient, Facts> = {
  name: 'alicloud_emr_cluster',
  about: 'An Alibaba Cloud E-MapReduce cluster, through the deprecated API of 2016-04-08.',
  cloud: ALICLOUD,
  regional: true,
  schema: clusterSchema,
  externalId: { pattern: /^C-[0-9A-Z]+$/, example: 'C-7D3F60A1C94E52B8' },
  // An update may wait an hour for each group that is decommissioned gracefully.
  timeouts: { create: 3600, update: 10_800, delete: 2700 },
  steps: STEPS,

  rules: (spec) => [...rules(spec)],
  createRules: (spec) => [...createRules(spec)],
  valueRules: (spec) => malformedIds(shapeOf(clusterSchema), spec),
  warnings: (spec) => [...inertSettings(spec)],
  missingPermissions: missingEcsPermissions,
  preflight,
  shortages: (client, purchase) => ecsShortages(client, purchase, demandsOf),
  billing: BILLING,
  rebuildRules: (desired, observed) => [...rebuildRules(desired, observed)],
  adoptionRules: (desired, observed) => [
    ...adoptedGroupRules('host_group', desired.host_group.map(outlineOf), liveOutlines(observed, desired)),
  ],
  whyNotDisposable,
  nameOf: (spec) => spec.name,
  declaredNodes,
  footprint,
  removals: (before, after) => lowerCounts(declaredNodes(before), declaredNodes(after)),

  observe,
  glanceAt,
  find,
  list,

  planCreate,
  plan: planUpdate,
  planDelete,
};
