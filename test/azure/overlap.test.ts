import { expect, test } from 'vitest';
import { formatPath } from '../../model/spec/paths.ts';
import { declared, useAzure } from './rig.ts';

const azure = useAzure();

const GROUP = '/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/data/providers';
const network = (name) => `${GROUP}/Microsoft.Network/virtualNetworks/${name}`;

const named = (name) => (spec) => Object.assign(spec, { name });
const stored = (container) => (spec) => {
  spec.storage_account[0].storage_container_url = `https://contosodata.blob.core.windows.net/${container}`;
};
const inNetwork = (name) => (spec) => {
  for (const role of Object.values(spec.roles)) {
    Object.assign(role, { virtual_network_id: network(name), subnet_id: `${network(name)}/subnets/nodes` });
  }
};
const onLake = (name) => (spec) => {
  delete spec.storage_account;
  spec.storage_account_gen2 = {
    filesystem_id: `https://contosodata.dfs.core.windows.net/${name}`,
    storage_account_id: `${GROUP}/Microsoft.Storage/storageAccounts/contosodata`,
    user_assigned_identity_id: `${GROUP}/Microsoft.ManagedIdentity/userAssignedIdentities/spark`,
    is_default: true,
  };
};
const withDatabase = (use, database_name) => (spec) => {
  const server = 'contoso.database.windows.net';
  spec.metastores = { [use]: { server, database_name, username: 'sql', password: { secret: 'sql' } } };
};
const readingOld = (spec) => {
  const [own] = spec.storage_account;
  const storage_container_url = 'https://contosodata.blob.core.windows.net/spark-etl';
  spec.storage_account.push({ ...own, storage_container_url, is_default: false });
};
const linkedAt = (private_ip_address) => (spec) => {
  const subnet_id = `${network('main')}/subnets/links`;
  const ip_configuration = { name: 'ip', private_ip_address, private_ip_allocation_method: 'static', subnet_id };
  spec.private_link_configuration = { name: 'link', group_id: 'gateway', ip_configuration };
};

const APART = [named('contoso-next'), stored('next')];
const all = (edits) => (spec) => edits.map((edit) => edit(spec));

test.each([
  ['its own name and container', [], APART, []],
  ['the same name in another case', [], [stored('next'), named('CONTOSO-spark-etl')], [/^name: .*another name/]],
  ['the same default container', [], [named('next')], [/storage_container_url: .*another default container/]],
  ['the old container as a second store', [], [...APART, readingOld], []],
  ['the same file system', [onLake('a')], [named('next'), onLake('a')], [/^storage_account_gen2.filesystem_id/]],
  ['another file system', [onLake('a')], [named('next'), onLake('b')], []],
  ['the old container by its dfs host', [], [named('next'), onLake('spark-etl')], [/filesystem_id/]],
  ['six characters alike in one network', [inNetwork('main')], [...APART, inNetwork('MAIN')], [/^name: .*first six/]],
  ['six characters alike in two networks', [inNetwork('main')], [...APART, inNetwork('other')], []],
  ['other characters in one network', [inNetwork('main')], [...APART, named('next'), inNetwork('main')], []],
  ["Hive's database", [withDatabase('hive', 'a')], [...APART, withDatabase('hive', 'a')], []],
  ["Ambari's database", [withDatabase('ambari', 'a')], [...APART, withDatabase('ambari', 'a')], [/^metastores.ambari/]],
  ["Oozie's database", [withDatabase('oozie', 'a')], [...APART, withDatabase('oozie', 'A')], [/^metastores.oozie/]],
  ['another database', [withDatabase('oozie', 'a')], [...APART, withDatabase('oozie', 'b')], []],
  ['the same static address', [linkedAt('10.0.0.9')], [...APART, linkedAt('10.0.0.9')], [/private_ip_address/]],
  ['another static address', [linkedAt('10.0.0.9')], [...APART, linkedAt('10.0.0.8')], []],
])('a second cluster with %s', async (_what, before, after, expected) => {
  const old = await azure.build('spark', all(before));
  // Metastores are read only for an import, so they come from the applied spec.
  const live = { ...old.spec, ...(await azure.observe(old)).spec };
  const { kind, spec } = await declared('spark', all(after));
  const said = kind.overlapRules(spec, live).map(({ path, message }) => `${formatPath(path)}: ${message}`);
  expect(said).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});
