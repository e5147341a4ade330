/** That the judge excuses no more than it should. A name in brackets is the random run that first showed the case. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { lockOf } from '../../lambdas/store/records/resource.ts';
import { Bed, HOUR } from '../bed/bed.ts';
import { edited } from '../conformance/edits.ts';
import { INTERRUPTIONS } from './acts.ts';
import { MUTATIONS } from './mutations.ts';
import { Run } from './run.ts';
import { NAME, SCENARIOS } from './scenarios.ts';
import { UPGRADE_SCENARIOS } from './upgrades/scenarios.ts';
import { judge } from './verdict.ts';

const EMR = 'alicloud_emrv2_cluster';
const POOL = 'tencentcloud_kubernetes_node_pool';
const SPARK = 'azurerm_hdinsight_spark_cluster';

function scenarioOf(kind, name) {
  const scenario = [...SCENARIOS, ...UPGRADE_SCENARIOS].find(
    (each) => each.subject.kind === kind && each.name === name,
  );
  if (!scenario) throw new Error(`There is no ${name} of ${kind}.`);
  return scenario;
}

/** A scenario with no fault. `meanwhile` runs before its first write. */
const playWith = (kind, name, meanwhile) =>
  Run.of(scenarioOf(kind, name), {}, async (run) => {
    await run.open();
    await meanwhile(run);
    return judge(run);
  });

/** A scenario in which the first `write` lands late. `meanwhile` runs once it has been sent. */
function playLate({ kind, name, write, lateBySeconds, meanwhile = async (_run) => {}, ...setting }) {
  return Run.of(scenarioOf(kind, name), setting, async (run) => {
    let sent = false;
    run.fault = ({ label }) => {
      if (sent || label !== write) return undefined;
      sent = true;
      return { lateBySeconds };
    };
    await run.open();
    await run.advance(HOUR, () => sent);
    await meanwhile(run);
    return judge(run);
  });
}

/** As a fault in Drover would: the ledger is not told. */
async function deleteUnasked(run) {
  await run.settle();
  await run.advance(HOUR);
  for (const { id } of run.look()) run.bed.simulation.holderOf(id).remove(id);
}

describe('an overdue write excuses its own effect', () => {
  it('such as the duplicate of a replacement, whose removal needs no further replacement (held638)', async () => {
    const ending = playLate({ kind: POOL, name: 'replace', write: 'CreateClusterNodePool', lateBySeconds: 900 });
    expect(await ending).toBe('reported: overdue create');
  });

  it('such as a duplicate beside the next object, whose client token is another (q952)', async () => {
    const meanwhile = async (run) => {
      await run.user.remove();
      await run.settle();
      await run.user.put(run.ledger.manifest);
    };
    const ending = playLate({ kind: EMR, name: 'create', write: 'RunCluster', lateBySeconds: 900, meanwhile });
    expect(await ending).toBe('reported: overdue create');
  });

  it('such as taking the name that the next object needs (held20)', async () => {
    const meanwhile = async (run) => {
      await run.user.remove();
      await run.settle();
      await run.advance(900);
      await run.user.put(run.ledger.manifest);
    };
    const late = { write: 'CreateClusterNodePool', lateBySeconds: 900 };
    const switches = { 'tencentcloud.unique_pool_names': true };
    expect(await playLate({ kind: POOL, name: 'create', ...late, switches, meanwhile })).toBe(
      'reported: overdue create',
    );
  });

  it.each([
    [EMR, 'scale-out', 'IncreaseNodes'],
    [POOL, 'create', 'CreateClusterNodePool'],
    [POOL, 'replace', 'DeleteClusterNodePool'],
  ])('and no unasked delete after it: %s %s', async (kind, name, write) => {
    const ending = playLate({ kind, name, write, lateBySeconds: 900, meanwhile: deleteUnasked });
    await expect(ending).rejects.toMatchObject({ invariant: 'no unasked delete' });
  });

  it('and no more nodes than it added', async () => {
    const meanwhile = async (run) => {
      await run.advance(HOUR);
      const [{ id, nodes }] = run.look();
      run.bed.simulation.holderOf(id).patch(id, { nodes: { task: nodes.task + 1 } });
    };
    const ending = playLate({ kind: EMR, name: 'scale-out', write: 'IncreaseNodes', lateBySeconds: 1500, meanwhile });
    await expect(ending).rejects.toMatchObject({ invariant: 'node count' });
  });
});

describe('a late delete that destroys the replacement', () => {
  const late = { kind: SPARK, name: 'replace', write: 'Clusters_Delete', lateBySeconds: 2 * HOUR };

  it('is a loss', async () => {
    expect(await playLate(late)).toBe('loss');
  });

  it('is a violation unless Drover names the cause', async () => {
    const ending = playLate({ ...late, mutation: MUTATIONS['no-quarantine']?.apply });
    await expect(ending).rejects.toMatchObject({ invariant: 'loss is reported' });
  });
});

describe.each(['sleep', 'wake'])('a %s that is not done', (name) => {
  it('is done when asked for again, where it was cancelled', async () => {
    expect(await playWith(POOL, name, ({ user }) => user.cancel())).toBe('withdrawn');
  });

  it('is a violation where the user did not cancel it', async () => {
    await expect(playWith(POOL, name, cancelUnasked)).rejects.toMatchObject({ invariant: 'converged' });
  });
});

it('wants a cancelled expiry to come again unaided (a515)', async () => {
  expect(await playWith(POOL, 'expiry', ({ user }) => user.cancel())).toBe('converged');
});

it('repeats an apply that was cancelled with the wake that it joined (a710)', async () => {
  const ending = playWith(POOL, 'wake', async ({ user, ledger }) => {
    const manifest = await edited(ledger.manifest, { 'tags.team': 'other' });
    expect([await user.put(manifest), await user.cancel()]).toEqual([true, true]);
  });
  expect(await ending).toBe('withdrawn');
});

describe('a cancelled delete', () => {
  it('may leave its object, whose drift is then mended (a631)', async () => {
    const ending = playWith(POOL, 'delete', async (run) => {
      await run.user.cancel();
      await INTERRUPTIONS['retag behind its back'](run);
    });
    expect(await ending).toBe('withdrawn');
  });

  it('may leave no other object', async () => {
    const ending = playWith(POOL, 'delete', async (run) => {
      await run.user.cancel();
      await INTERRUPTIONS['destroy behind its back'](run);
      // As a fault in Drover would build it: the ledger is not told.
      await run.bed.apply(run.ledger.manifest);
    });
    await expect(ending).rejects.toMatchObject({ invariant: 'converged' });
  });
});

it('lets a wake go on once the delete that took over from it is cancelled (heron529)', async () => {
  const ending = playWith(POOL, 'wake', async ({ user }) => {
    expect([await user.remove(), await user.cancel()]).toEqual([true, true]);
  });
  expect(await ending).toBe('withdrawn');
});

it('replaces the object where consent comes with an unchanged manifest while a wake runs (held558)', async () => {
  const ending = playWith(POOL, 'replace', async ({ user, ledger }) => {
    // This withdraws the first consent, and leaves the manifest stored.
    expect(await user.cancel()).toBe(true);
    expect([await user.override('sleep'), await user.override('wake')]).toEqual([true, true]);
    expect(await user.put(ledger.manifest, true)).toBe(true);
  });
  expect(await ending).toBe('converged');
});

const untilWrite = ({ bed }, action) => bed.until(() => bed.writes.includes(action));
const poolsOf = ({ bed }) => Object.values(bed.simulation.snapshot.clouds.tencentcloud.pools);

/** As a fault in Drover would: the user does not know of it. */
async function cancelUnasked({ bed, user, ledger }) {
  ledger.causes.add('cancel');
  await bed.api.cancel(NAME, (await user.read()).status.operation);
}

describe('a replacement that creates first', () => {
  it.each([
    [EMR, 'RunCluster'],
    ['alicloud_emr_cluster', 'CreateClusterV2'],
    [SPARK, 'Clusters_Create'],
    [POOL, 'CreateClusterNodePool'],
  ])('may not lose its old %s while the new one is being built', async (kind, create) => {
    const ending = playWith(kind, 'create-first', async (run) => {
      const [{ id }] = run.look();
      await untilWrite(run, create);
      run.bed.simulation.holderOf(id).remove(id);
    });
    await expect(ending).rejects.toMatchObject({ invariant: 'capacity' });
  });

  it('may not have a third object', async () => {
    const ending = playWith(POOL, 'promote', async ({ bed, ledger }) => {
      await bed.api.putResource('third', { ...ledger.manifest, name: 'third' });
    });
    await expect(ending).rejects.toMatchObject({ invariant: 'one object' });
  });

  it('may leave no new object where its build was cancelled', async () => {
    const ending = playWith(POOL, 'create-first', async (run) => {
      await untilWrite(run, 'CreateClusterNodePool');
      await run.user.cancel();
      await run.advance(HOUR, () => lockOf(run.bed.records[0])?.operation.purpose === 'abort');
      await cancelUnasked(run);
    });
    await expect(ending).rejects.toThrow('The new object is left');
  });
});

describe.each(['promote', 'abort', 'roll'])('a request to %s that is not carried out', (name) => {
  it('is carried out when made again, where it was cancelled', async () => {
    expect(await playWith(POOL, name, ({ user }) => user.cancel())).toBe('withdrawn');
  });

  it('is a violation where the user did not cancel it', async () => {
    await expect(playWith(POOL, name, cancelUnasked)).rejects.toMatchObject({ invariant: 'converged' });
  });
});

describe('a roll', () => {
  const leaving = (kind, change) =>
    playWith(kind, 'roll', async (run) => {
      await run.settle();
      change(run);
    });

  it('may not count a cordoned node as ready', async () => {
    const ending = leaving(POOL, (run) => Object.assign(poolsOf(run)[0].machines[0], { cordoned: true }));
    await expect(ending).rejects.toMatchObject({ invariant: 'capacity' });
  });

  it('may not leave graceful decommission on', async () => {
    const ending = leaving(EMR, ({ bed }) => {
      const [{ groups }] = Object.values(bed.simulation.snapshot.clouds.alicloud['2021-03-20'].clusters);
      groups.at(-1).view.GracefulShutdown = true;
    });
    await expect(ending).rejects.toMatchObject({ invariant: 'put back' });
  });

  it('may not lose an old node while the new one is being bought', async () => {
    const ending = playWith(EMR, 'roll', async (run) => {
      await untilWrite(run, 'IncreaseNodes');
      const [{ groups }] = Object.values(run.bed.simulation.snapshot.clouds.alicloud['2021-03-20'].clusters);
      groups.at(-1).nodes.shift();
    });
    await expect(ending).rejects.toMatchObject({ invariant: 'capacity' });
  });
});

it('wants no node left cordoned by a cancelled shrink', async () => {
  const cancelling = (mutation?) =>
    Run.of(scenarioOf(POOL, 'drained-shrink'), { mutation }, async (run) => {
      await run.open();
      await untilWrite(run, 'CordonNode');
      await run.user.cancel();
      return judge(run);
    });
  expect(await cancelling()).toBe('reported: cancel');
  await expect(cancelling(MUTATIONS['no-cordon-record']?.apply)).rejects.toThrow('stayed cordoned');
});

it('lets no time pass while an act holds up a write that its function has given up on (held820, q740)', async () => {
  const bed = await Bed.open();
  const act = vi.fn();
  bed.mishap = ({ label }) => (label === 'first' ? 'throttle' : undefined);
  bed.meanwhile = ({ label }) => (label === 'second' ? nextTurn().then(act) : undefined);
  const deletes = ({ table }) => Promise.all(['first', 'second'].map((pk) => table.delete({ pk, sk: pk }, 'anything')));
  await expect(bed.invoke('finish', deletes)).rejects.toThrow();
  expect(act).toHaveBeenCalled();
});
