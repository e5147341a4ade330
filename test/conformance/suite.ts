import { describe, expect, inject, it } from 'vitest';
import { ApiError, type PlanView } from '../../client/index.ts';
import { diff } from '../../model/spec/diff.ts';
import { formatPath, type Path, shapeAt, valueAt } from '../../model/spec/paths.ts';
import type { Shape } from '../../model/spec/shape.ts';
import { Bed, HOUR, type Manifest, type Saved } from '../bed/bed.ts';
import { edited, pathFrom, prepare, shapeOfKind, tidy } from './edits.ts';
import { leafPatterns, placesOf } from './leaves.ts';
import type { Base, Edits, LeafCase, Outcome, Subject } from './subject.ts';

const QUICK = { shortestWait: 240, sweepSeconds: 0, direct: true };
const NAME = 'subject';

interface Built {
  saved: Saved;
  manifest: Manifest;
  externalId: string;
}

const objectsOf = (bed: Bed, { kind }: Subject) => bed.simulation.inventory().filter((item) => item.kind === kind);

async function expectNothingToDo(bed: Bed, manifest: Manifest): Promise<void> {
  expect(await bed.api.plan(NAME, manifest)).toMatchObject({ action: 'none', changes: [], steps: [] });
  const before = bed.writes.length;
  await bed.sweep();
  expect((await bed.api.getResource(NAME)).status).toMatchObject({ phase: 'ready', drift: [] });
  expect(bed.writes.slice(before)).toEqual([]);
}

function expectNoSecret(bed: Bed): void {
  const traces = [bed.records, bed.table.items, bed.events, bed.logs, bed.machines.all];
  expect(JSON.stringify(traces)).not.toContain('Canary');
}

/** Puts the simulator back as it was before the edit, which is that edit undone behind Drover's back. */
async function expectDriftMended(after: Bed, built: Built, manifest: Manifest): Promise<void> {
  const clouds = { ...built.saved.clouds, draws: after.simulation.snapshot.draws };
  const bed = await Bed.open({ ...QUICK, from: { ...after.save(), clouds } });
  const { changes, steps, action } = await bed.api.plan(NAME, manifest);
  expect({ action, drift: changes.map((change) => change.drift) }).toEqual({
    action: 'update',
    drift: changes.map(() => true),
  });
  // Most fields are in no list, so they are seen by the next full check.
  await bed.advance(bed.services.restSeconds);
  await bed.sweep();
  expect(bed.events.map(({ type }) => type)).toContain('Drift Found');
  // What removes nodes or data waits for a person.
  const removes = steps.some(({ destructive }) => destructive);
  expect((await bed.api.getResource(NAME)).status).toMatchObject({ phase: removes ? 'drifted' : 'ready' });
  if (removes) await bed.apply(manifest);
  await expectNothingToDo(bed, manifest);
}

/** Whether undoing the edit in the cloud would be drift: it touches only what is read back and stays declared. */
function wouldDrift(shape: Shape, before: Manifest, after: Manifest, observed: unknown): boolean {
  const [desired, applied] = [tidy(shape, after.spec), tidy(shape, before.spec)];
  const edits = diff(shape, { desired, applied, observed });
  const undone = diff(shape, { desired, applied: desired, observed });
  return undone.length > 0 && undone.length === edits.length && undone.every(({ mode }) => mode === 'in-place');
}

async function expectOutcome(subject: Subject, built: Built, edits: Edits, outcome: Outcome): Promise<void> {
  const bed = await Bed.open({ ...QUICK, from: built.saved });
  const manifest = await edited(built.manifest, edits);
  const before = await bed.api.getResource(NAME);
  const objects = objectsOf(bed, subject).length;
  const plan: PlanView | ApiError = await bed.api.plan(NAME, manifest).catch((error) => error);

  if (outcome === 'refused') {
    expect(plan).toMatchObject({
      status: 422,
      errors: expect.arrayContaining([expect.objectContaining({ message: expect.stringMatching(/\w{3}/) })]),
    });
    await expect(bed.api.putResource(NAME, manifest)).rejects.toMatchObject({ status: 422 });
    expect((await bed.api.getResource(NAME)).generation).toBe(before.generation);
    expect(bed.writes).toEqual([]);
    return;
  }
  if (plan instanceof ApiError) throw new Error(`The plan was refused: ${JSON.stringify(plan.errors)} ${plan.message}`);
  expect(plan.action).toBe({ converges: 'update', replaces: 'replace', local: 'none', same: 'none' }[outcome]);
  if (outcome === 'replaces')
    await expect(bed.api.putResource(NAME, manifest)).rejects.toMatchObject({ code: 'needs-replace' });
  if (outcome === 'local') expect(plan.changes).not.toEqual([]);
  if (outcome === 'same') expect(plan.changes).toEqual([]);
  expect(bed.writes).toEqual([]);

  const incarnation = bed.records.find(({ name }) => name === NAME)?.incarnation?.id;
  const approve = plan.steps.flatMap(({ id }) => id ?? []);
  const operation = await bed.apply(manifest, { replace: outcome === 'replaces', approve });
  expect(operation?.steps.map(({ action }) => action) ?? []).toEqual(plan.steps.map(({ action }) => action));
  expect(bed.writes.length > 0).toBe(outcome === 'converges' || outcome === 'replaces');
  expect(bed.records.find(({ name }) => name === NAME)?.incarnation?.id !== incarnation).toBe(outcome === 'replaces');
  expect(objectsOf(bed, subject)).toHaveLength(objects);
  await expectNothingToDo(bed, manifest);
  expectNoSecret(bed);
  const shape = await shapeOfKind(subject.kind);
  if (outcome === 'converges' && wouldDrift(shape, built.manifest, manifest, before.observed))
    await expectDriftMended(bed, built, manifest);
}

function describeLife(subject: Subject, baseName: string, base: Base, build: () => Promise<Built>): void {
  const reopen = async () => {
    const built = await build();
    return { ...built, bed: await Bed.open({ ...QUICK, from: built.saved }) };
  };

  it(`${baseName}: has nothing to do after a create`, async () => {
    const { bed, manifest } = await reopen();
    await expectNothingToDo(bed, manifest);
    expect((await bed.api.putResource(NAME, manifest)).operation).toBeUndefined();
    const { status } = await bed.api.getResource(NAME);
    expect(objectsOf(bed, subject).find(({ id }) => id === status.external_id)?.nodes).toEqual(status.nodes.actual);
    expectNoSecret(bed);
  });

  it.each(['with', 'without'])(`${baseName}: is imported %s a spec, and the cloud sees no write`, async (spec) => {
    const { bed, manifest, externalId } = await reopen();
    await bed.finished(bed.api.deleteResource(NAME, { keep: true }));
    const given = { ...manifest, external_id: externalId, spec: spec === 'with' ? manifest.spec : undefined };
    expect(await bed.finished(bed.api.importResource(NAME, given))).toMatchObject({ status: 'succeeded' });
    await expectNothingToDo(bed, { ...manifest, spec: (await bed.api.getResource(NAME)).spec });
    expect(await bed.api.plan(NAME, manifest)).toMatchObject({ action: 'none', steps: [] });
    await bed.apply(manifest);
    await expectNothingToDo(bed, manifest);
    expect(bed.writes).toEqual([]);
  });

  it(`${baseName}: leaves nothing behind after a delete, or says why it cannot be deleted`, async () => {
    const { bed, externalId } = await reopen();
    const operation = await bed.finished(bed.api.deleteResource(NAME)).catch((error) => error);
    if (operation instanceof ApiError) {
      expect({ code: operation.code, writes: bed.writes, expected: base.undeletable }).toEqual({
        code: 'protected',
        writes: [],
        expected: true,
      });
      return;
    }
    expect(operation).toMatchObject({ status: 'succeeded' });
    await bed.advance(HOUR);
    const parents = bed.records.map(({ incarnation }) => incarnation?.externalId);
    const left = bed.simulation
      .inventory()
      .map(({ id }) => id)
      .filter((id) => !parents.includes(id));
    expect(left.sort()).toEqual((operation.kept ?? []).toSorted());
    expect(left).not.toContain(externalId);
    expect(bed.table.items.filter(({ pk }) => /^(resource|heartbeat)#subject$|^claim#/.test(pk))).toHaveLength(
      parents.length,
    );
  });
}

/** Where a case's edit goes. */
function locate(shape: Shape, subject: Subject, pattern: string, leaf: LeafCase): { baseName: string; path: Path } {
  for (const [baseName, { manifest }] of Object.entries(subject.bases)) {
    if (leaf.base !== undefined && leaf.base !== baseName) continue;
    const spec = tidy(shape, manifest.spec);
    const [path] = placesOf(shape, spec, pathFrom(leaf.at ?? pattern));
    if (path) return { baseName, path };
    if (leaf.base && leaf.at) return { baseName, path: pathFrom(leaf.at) };
  }
  throw new Error(`No base declares ${leaf.at ?? pattern}.`);
}

/** "npm test" runs the first case of each sort, and the slow tier runs the others. */
function ofThisTier<Case>(cases: Record<string, Case>, sortOf: (each: Case) => unknown): [string, Case][] {
  const sorts = Object.values(cases).map(sortOf);
  const isFirst = (index: number): boolean => sorts.indexOf(sorts[index]) === index;
  return Object.entries(cases).filter((_, index) => (inject('slow') ? !isFirst(index) : isFirst(index)));
}

/** Written once, and run by every kind against its simulator. */
export async function conformance(subject: Subject): Promise<void> {
  const shape = await shapeOfKind(subject.kind);
  const builds = new Map<string, Promise<Built>>();
  const buildAnew = async (base: Base | undefined): Promise<Built> => {
    const bed = await Bed.open(QUICK);
    const manifest = await prepare(bed, subject, base);
    await bed.apply(manifest);
    return { saved: bed.save(), manifest, externalId: (await bed.api.getResource(NAME)).status.external_id ?? '' };
  };
  const build = (baseName: string): Promise<Built> => {
    const built = builds.get(baseName) ?? buildAnew(subject.bases[baseName]);
    builds.set(baseName, built);
    return built;
  };

  describe(subject.kind, () => {
    for (const [baseName, base] of ofThisTier(subject.bases, ({ undeletable }) => undeletable))
      describeLife(subject, baseName, base, () => build(baseName));

    if (!inject('slow')) {
      it('has a case for every leaf of its schema', () => {
        expect(leafPatterns(shape).filter((pattern) => !Object.hasOwn(subject.leaves, pattern))).toEqual([]);
      });
    }

    for (const [pattern, leaf] of ofThisTier(subject.leaves, ({ change }) => change)) {
      it(`changing ${pattern}: ${leaf.change}`, async () => {
        const { baseName, path } = locate(shape, subject, pattern, leaf);
        const built = await build(baseName);
        expect(leaf.to).not.toEqual(valueAt(shape, tidy(shape, built.manifest.spec), path));
        expect(leaf.change).not.toBe('same');
        await expectOutcome(subject, built, { ...leaf.with, [formatPath(path)]: leaf.to }, leaf.change);
      });

      it(`removing ${pattern}: ${leaf.remove ?? 'refused'}`, async () => {
        const { baseName, path } = locate(shape, subject, pattern, leaf);
        if (!leaf.remove)
          expect(shapeAt(shape, path)?.required, 'an optional field needs a case for its removal').toBe(true);
        await expectOutcome(
          subject,
          await build(baseName),
          { ...leaf.removeWith, [formatPath(path)]: null },
          leaf.remove ?? 'refused',
        );
      });
    }
  });
}
