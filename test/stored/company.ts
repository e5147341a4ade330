/** A table with the items that format 1 did not have: approvals, workspaces, renames, history, costs and upgrades. */
import type { DroverClient } from '../../client/index.ts';
import { DAY, type Saved } from '../bed/bed.ts';
import { company, lakeCalled, PROD, pending, SRE_APPROVES } from '../rules/company.ts';

export const openCompany = (from?: Saved) => company({ approvals: [SRE_APPROVES] }, { from, sweepSeconds: 300 });

export async function fillCompany() {
  const { bed, risk } = await openCompany();
  const put = async (name: string, edits = {}, settings = {}, options = {}) =>
    bed.finished(risk.putResource(name, await lakeCalled(name, edits, settings), options));
  for (const name of [PROD, 'risk-old-name', 'risk-overlapping', 'risk-outdated']) await put(name);
  await bed.advance(DAY);

  await put('risk-from-git', {}, {}, { workspace: 'risk-main', revision: 7 });
  await put('risk-new-name', { cluster_name: 'risk-old-name' }, { renamed_from: 'risk-old-name' });
  const overlaps = { policy: { replace: 'create_first', overlap: 'manual' } };
  await put('risk-overlapping', { release_version: 'EMR-5.18.0' }, overlaps, { replace: true });
  await put('risk-outdated', { 'node_groups.task.instance_types': ['ecs.g7.4xlarge'] });
  await pending(risk.deleteResource(PROD));
  return bed;
}

export async function companyRepliesOf(api: DroverClient) {
  return {
    approvals: await api.listApprovals(),
    workspaces: await api.listWorkspaces(),
    entries: await api.listHistory(),
    formerManifest: await api.getGeneration('risk-outdated', 1),
    cost: await api.getCost(),
  };
}
