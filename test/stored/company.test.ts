import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { FORMAT } from '../../lambdas/store/migrations/index.ts';
import { HOUR } from '../bed/bed.ts';
import { lakeCalled, PROD } from '../rules/company.ts';
import { companyRepliesOf, openCompany } from './company.ts';
import { repliesOf } from './replies.ts';

describe.each(Array.from({ length: FORMAT - 1 }, (_, index) => `format-${index + 2}`))('a company of %s', (format) => {
  const read = (name) => JSON.parse(readFileSync(join(import.meta.dirname, format, name), 'utf8'));
  const open = () => openCompany(read('company.json'));

  it('reads as it did in the release that wrote the table', async () => {
    const { api } = (await open()).bed;
    expect({ ...(await repliesOf(api)), ...(await companyRepliesOf(api)) }).toMatchObject(read('company-replies.json'));
  });

  it('is left as it was by its checks', async () => {
    const { bed } = await open();
    await bed.advance(2 * HOUR);
    expect(bed.writes).toEqual([]);
  });

  it('carries out the request that was waiting for a second person', async () => {
    const { bed, sre } = await open();
    const [{ id }] = (await sre.listApprovals()).items;
    await bed.finished(sre.approve(id));
    expect(bed.writes).toEqual(['DeleteCluster']);
    await expect(bed.api.getResource(PROD)).rejects.toMatchObject({ status: 404 });
  });

  it('ends an overlap, and rolls the nodes that were outdated', async () => {
    const { bed, risk } = await open();
    await bed.finished(risk.promote('risk-overlapping'));
    await bed.finished(risk.roll('risk-outdated'));
    const removals = bed.writes.filter((action) => /^(Delete|Decrease)/.test(action));
    expect(removals).toEqual(['DeleteCluster', 'DecreaseNodes', 'DecreaseNodes']);
  });

  it('still refuses an older pipeline', async () => {
    const { risk } = await open();
    const manifest = await lakeCalled('risk-from-git', { 'tags.team': 'older' });
    const request = risk.putResource(manifest.name, manifest, { workspace: 'risk-main', revision: 6 });
    await expect(request).rejects.toMatchObject({ status: 409 });
  });
});
