import type { Kind } from '../../../model/kind.ts';
import { TENCENT_CLOUD, type TencentClient } from '../client/client.ts';
import { BILLING } from './billing.ts';
import { DRAIN_STEPS } from './drain-steps.ts';
import { DRAINING } from './draining.ts';
import { footprint } from './footprint.ts';
import { glanceAt } from './glance.ts';
import { inertSettings } from './inert.ts';
import { planCreate, planDelete, whyNotDisposable } from './lifecycle.ts';
import { type Facts, observe } from './observe.ts';
import { planUpdate } from './plan.ts';
import { findPools, listPools } from './pools.ts';
import { missingPermissions, preflight } from './preflight.ts';
import { overlapRules, rebuildRules } from './rebuilding.ts';
import { removals } from './removals.ts';
import { ROLL_STEPS } from './roll-steps.ts';
import { ROLLING } from './rolling.ts';
import { adoptionRules, createRules, rules } from './rules.ts';
import { readiness } from './scale-progress.ts';
import { type Spec, schema } from './schema.ts';
import { shortages } from './shortages.ts';
import { STEPS } from './steps.ts';
import { valueRules } from './value-rules.ts';

export const NODE_POOL: Kind<Spec, TencentClient, Facts> = {
  name: 'tencentcloud_kubernetes_node_pool',
  about: 'A pool of CVM nodes in a Tencent Kubernetes Engine cluster, with its scaling group and launch configuration.',
  cloud: TENCENT_CLOUD,
  regional: true,
  schema,
  externalId: { pattern: /^cls-[a-z0-9]+#np-[a-z0-9]+$/, example: 'cls-d2xdg3io#np-380ay1o8' },
  timeouts: { create: 3600, update: 3600, delete: 1800 },
  steps: { ...STEPS, ...ROLL_STEPS, ...DRAIN_STEPS },

  rules: (spec) => [...rules(spec)],
  createRules: (spec) => [...createRules(spec)],
  valueRules: (spec) => [...valueRules(spec)],
  warnings: (spec) => [...inertSettings(spec)],
  rebuildRules: (desired, observed) => [...rebuildRules(desired, observed)],
  overlapRules: (desired, live) => [...overlapRules(desired, live)],
  adoptionRules: (desired, observed) => [...adoptionRules(desired, observed)],
  whyNotDisposable,
  preflight,
  shortages,
  missingPermissions,
  nameOf: (spec) => `${spec.cluster_id}/${spec.name}`,
  declaredNodes: (spec) => ({ nodes: spec.desired_capacity ?? spec.min_size }),
  footprint,
  removals,

  observe,
  glanceAt,
  scopeOf: (spec) => spec.cluster_id,
  find: findPools,
  list: listPools,
  readiness,

  planCreate,
  plan: planUpdate,
  planDelete,
  billing: BILLING,
  rolling: ROLLING,
  draining: DRAINING,
};
