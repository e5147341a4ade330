import type { Family, KindEntry } from '../../../model/family.ts';
import type { Kind } from '../../../model/kind.ts';
import { CLUSTER_TYPES, type ClusterType } from './cluster-types.ts';

function entryOf(type: ClusterType): KindEntry {
  // Each call of `clusterKind` builds a schema, so callers that ask at the same moment share one.
  let kind: Promise<Kind> | undefined;
  return {
    name: type.name,
    title: `HDInsight ${type.title}`,
    loadKind: () => (kind ??= import('./kind.ts').then(({ clusterKind }) => clusterKind(type))),
    loadStarter: async () => (await import('./starter.ts')).starterOf(type),
    loadDialect: async () => (await import('./dialect.ts')).DIALECT,
    loadTrialRecipe: async () => (await import('./trial.ts')).recipeOf(type),
  };
}

const ended = (product: string, successor: string): string =>
  `Azure retired ${product} clusters with HDInsight 3.6 and no longer builds them; ${successor}`;

export const HDINSIGHT: Family = {
  name: 'azure-hdinsight',
  cloud: 'azure',
  // Each survey pages through the whole subscription, so there should be few.
  surveySize: 1000,
  loadPermissions: async () => (await import('./least-permissions.ts')).PERMISSIONS,
  kinds: CLUSTER_TYPES.map(entryOf),
  retired: {
    azurerm_hdinsight_storm_cluster: ended('Storm', 'for streams, use azurerm_hdinsight_spark_cluster'),
    azurerm_hdinsight_ml_services_cluster: ended('ML Services', 'the nearest is azurerm_hdinsight_spark_cluster'),
    azurerm_hdinsight_rserver_cluster: ended('R Server', 'the nearest is azurerm_hdinsight_spark_cluster'),
  },
};
