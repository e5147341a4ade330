import type { Kind } from '../../../model/kind.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import type { AzureClient } from '../client/client.ts';
import { AZURE } from '../client/cloud.ts';
import { CLUSTER_ID, declaredAddress, idOf } from './address.ts';
import { BILLING } from './billing.ts';
import type { ClusterType } from './cluster-types.ts';
import { footprint } from './footprint.ts';
import { glanceAt } from './glance.ts';
import { adoptionRules, rebuildRules } from './live-rules.ts';
import { type ClusterFacts, observe } from './observe.ts';
import { overlapRules } from './overlap.ts';
import { missingPermissions } from './permissions.ts';
import { planCreate, planDelete, planUpdate } from './plan.ts';
import { preflight } from './preflight.ts';
import { shortages } from './quota.ts';
import { declaredNodes, removals } from './removals.ts';
import { createRules, rules } from './rules.ts';
import { type ClusterSpec, clusterSchema } from './schema.ts';
import { find, list, scopeOf } from './search.ts';
import { stepsOf } from './steps.ts';
import { valueRules } from './value-rules.ts';
import { warnings } from './warnings.ts';

const HOUR = 3600;

export function clusterKind(type: ClusterType): Kind<ClusterSpec, AzureClient, ClusterFacts> {
  const schema = clusterSchema(type);
  return {
    name: type.name,
    about: `An Azure HDInsight ${type.title} cluster.`,
    cloud: AZURE,
    regional: false,
    schema,
    externalId: {
      pattern: CLUSTER_ID,
      example: idOf({ subscriptionId: '00000000-0000-0000-0000-000000000000' }, { group: 'data', name: 'analytics' }),
    },
    // Azure can reject a delete for an hour after a create.
    timeouts: { create: 2 * HOUR, update: 2 * HOUR, delete: 2 * HOUR },
    steps: stepsOf(type),
    rules: (spec) => [...rules(spec)],
    createRules: (spec) => [...createRules(spec)],
    valueRules: (spec) => [...valueRules(shapeOf(schema), spec)],
    warnings: (spec) => [...warnings(spec)],
    missingPermissions: (client) => missingPermissions(type, client),
    preflight: (client, desired, replacing) => preflight(type, client, desired, replacing),
    shortages,
    billing: BILLING,
    overlapRules: (desired, live) => [...overlapRules(desired, live)],
    // A stored manifest is only warned of its bad values, but no new cluster could have them.
    rebuildRules: (desired, observed) => [...rebuildRules(desired, observed)],
    adoptionRules: (desired, observed) => [...adoptionRules(desired, observed)],
    whyNotDisposable: () => undefined,
    // It is also a host name, so neither the resource group nor the case sets it apart.
    nameOf: (spec) => spec.name.toLowerCase(),
    declaredNodes,
    footprint,
    removals,
    observe: (client, target, declared, purpose) => observe(type, client, target, declared, purpose),
    idOf: (client, spec) => idOf(client, declaredAddress(spec)),
    scopeOf,
    glanceAt,
    find: (client, owner, scope) => find(type, client, owner, scope),
    list: (client) => list(type, client),
    planCreate: (desired) => planCreate(type, desired),
    plan: planUpdate,
    planDelete: (desired, observed) => planDelete(type, desired, observed),
  };
}
