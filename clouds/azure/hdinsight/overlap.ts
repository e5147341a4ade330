/** What Microsoft says that two living clusters cannot share. */
import type { Partly } from '../../../model/kind.ts';
import { sameIgnoringCase } from '../../../model/spec/fields.ts';
import { type Problems, problemsIn } from '../../kit/rules.ts';
import { ROLES } from './cluster-types.ts';
import type { ClusterSpec } from './schema.ts';

type Live = Partly<ClusterSpec>;

/** The nodes' host names hold only this much of the cluster's name. */
const PREFIX_LENGTH = 6;

/** Hive's is not among them: clusters may share it. */
const UNSHARED_DATABASES = { ambari: 'Ambari', oozie: 'Oozie' } as const;

const at = problemsIn();

export function* overlapRules(desired: ClusterSpec, live: Live): Problems {
  yield* nameRules(desired, live);
  yield* defaultStoreRules(desired, live);
  yield* databaseRules(desired, live);
  yield* addressRules(desired, live);
}

function networksOf({ roles }: Live): string[] {
  return ROLES.flatMap(({ argument }) => roles?.[argument]?.virtual_network_id?.toLowerCase() ?? []);
}

function* nameRules(desired: ClusterSpec, live: Live): Problems {
  const prefix = desired.name.slice(0, PREFIX_LENGTH);
  const sharesNetwork = networksOf(desired).some((network) => networksOf(live).includes(network));
  if (sameIgnoringCase(desired.name, live.name)) {
    const advice = sharesNetwork ? 'a name that differs in its first six characters' : 'another name';
    yield at('name', `is the old cluster's, and names are unique across Azure; give the new cluster ${advice}`);
  } else if (sharesNetwork && sameIgnoringCase(prefix, live.name?.slice(0, PREFIX_LENGTH))) {
    const reason = 'the first six characters must be unique in a virtual network';
    yield at('name', `starts with ${prefix} as the old cluster's does, and ${reason}; change one of them`);
  }
}

/** An account's blob and dfs hosts lead to the same containers. */
const containerOf = (url: string | undefined): string | undefined => url?.toLowerCase().replace('.dfs.', '.blob.');

function defaultStoreOf({ storage_account: containers, storage_account_gen2: lake }: Live): string | undefined {
  return lake?.is_default ? lake.filesystem_id : containers?.find((each) => each.is_default)?.storage_container_url;
}

function* defaultStoreRules(desired: ClusterSpec, live: Live): Problems {
  const url = defaultStoreOf(desired);
  if (!url || containerOf(url) !== containerOf(defaultStoreOf(live))) return;
  const shared = "is the old cluster's default file system too, which two clusters cannot share";
  if (desired.storage_account_gen2?.is_default) {
    yield at('storage_account_gen2.filesystem_id', `${shared}; give the new cluster another file system`);
  } else {
    const inStore = problemsIn('storage_account', url);
    yield inStore('storage_container_url', `${shared}; give the new cluster another default container`);
  }
}

function* databaseRules(desired: ClusterSpec, live: Live): Problems {
  for (const name of ['ambari', 'oozie'] as const) {
    const [next, old] = [desired.metastores?.[name], live.metastores?.[name]];
    if (!next || !old) continue;
    if (sameIgnoringCase(next.server, old.server) && sameIgnoringCase(next.database_name, old.database_name)) {
      const reason = `two clusters cannot share ${UNSHARED_DATABASES[name]}'s database`;
      yield at(`metastores.${name}.database_name`, `is the old cluster's, and ${reason}; name an empty one`);
    }
  }
}

function* addressRules(desired: ClusterSpec, live: Live): Problems {
  const [next, old] = [desired, live].map((spec) => spec.private_link_configuration?.ip_configuration);
  if (!next?.private_ip_address || next.private_ip_allocation_method === 'dynamic') return;
  if (next.private_ip_address !== old?.private_ip_address || !sameIgnoringCase(next.subnet_id, old.subnet_id)) return;
  const message = 'is held by the old cluster; choose another address, or let Azure choose one';
  yield at('private_link_configuration.ip_configuration.private_ip_address', message);
}
