// What people ask of Drover. The oracle hears of each request that is accepted.
import { nextDeclaration } from './edits.ts';
import type { Life } from './life.ts';
import type { Terms } from './oracle/account.ts';
import { type Declaration, HOUR, MINUTE, type State } from './oracle/terms.ts';
import { describeDeclaration } from './story.ts';

/** From a minute to three days, with short spans as likely as long ones. */
export const someTime = ({ dice }: Life): number =>
  dice.pick([dice.between(1, 30) * MINUTE, dice.between(1, 6) * HOUR, dice.between(6, 72) * HOUR]);

/** An object that was forgotten, and so is there to be adopted. */
const strayOf = ({ oracle, witness }: Life) => (oracle.account ? undefined : witness.object);

export async function apply(life: Life, edited: Declaration = nextDeclaration(life)): Promise<boolean> {
  const { dice, oracle, specimen, witness } = life;
  const stray = strayOf(life);
  if (stray?.broken) return false;
  const declared = { ...edited, ...(stray && { model: stray.model }) };
  const manifest = { ...(await specimen.manifestOf(declared)), ...(stray && { external_id: stray.id }) };
  const approves = dice.pick(['any', 'any', 'those planned', 'those planned', 'none'] as const);
  const needsConsent = witness.object?.broken || (witness.object ?? declared).model !== declared.model;
  const [replace, revive] = [dice.chance(needsConsent ? 85 : 10), dice.chance(50)];
  const terms: Terms = { approves, replace };
  if (approves === 'those planned') {
    terms.plan = await life.ask('plan', () => life.api.plan(life.specimen.name, manifest, { revive }));
    terms.secrets = [...life.secrets.values()];
    if (!terms.plan) return false;
  }
  const approve = approves === 'any' ? undefined : (terms.plan?.steps.flatMap(({ id }) => id ?? []) ?? []);
  const options = { replace, revive, approve, secretVersions: terms.plan?.secret_versions };
  const flags = [stray && 'adopting', replace && 'with replace', `approving ${approves}`].filter(Boolean).join(', ');
  const reply = await life.ask(`apply ${describeDeclaration(declared)} (${flags})`, () =>
    life.api.putResource(life.specimen.name, manifest, options),
  );
  if (!reply) return false;
  life.file = declared;
  oracle.applied(reply.resource.uid, declared, terms, reply.operation, stray !== undefined);
  return true;
}

export async function adopt(life: Life): Promise<boolean> {
  const stray = strayOf(life);
  if (!stray || stray.broken) return false;
  const declared = { ...nextDeclaration(life), model: stray.model };
  const manifest = { ...(await life.specimen.manifestOf(declared)), external_id: stray.id };
  const reply = await life.ask(`import ${describeDeclaration(declared)}`, () =>
    life.api.importResource(life.specimen.name, manifest),
  );
  if (!reply) return false;
  life.file = declared;
  life.oracle.imported(reply.resource.uid, declared, stray);
  return true;
}

export async function remove(life: Life, keep: boolean): Promise<boolean> {
  const { account } = life.oracle;
  const reply =
    account &&
    (await life.ask(keep ? 'forget' : 'delete', () => life.api.deleteResource(life.specimen.name, { keep })));
  // A delete that meets a running forget is answered with that operation.
  if (reply) account.removes(keep || reply.operation.purpose === 'forget', reply.operation.id, life.now);
  return reply !== undefined;
}

export async function override(life: Life, state: State): Promise<boolean> {
  const { account } = life.oracle;
  const route = state === 'absent' ? 'sleep' : 'wake';
  const hours = life.dice.pick([undefined, 1, 3, 30]);
  const query = hours ? { for: `${hours}h` } : {};
  const text = hours ? `${route} for ${hours}h` : route;
  const applying = account?.apply?.runs && { ...account.apply };
  const reply = account && (await life.ask(text, () => life.api[route](life.specimen.name, query)));
  if (!reply) return false;
  account.overrides(state, hours, reply.operation?.id, life.now);
  if (applying && reply.operation) account.carriesOn(applying, reply.operation.id);
  return true;
}

export async function cancel(life: Life): Promise<boolean> {
  const { account, running } = life.oracle;
  const reply = account && running && (await life.ask('cancel', () => life.api.cancel(life.specimen.name, running.id)));
  if (reply) account.cancels(running, life.witness.object, life.now);
  return Boolean(reply);
}

export async function retry(life: Life): Promise<boolean> {
  const { account } = life.oracle;
  const replace = life.dice.chance(20);
  const text = replace ? 'retry with replace' : 'retry';
  const reply = account && (await life.ask(text, () => life.api.retry(life.specimen.name, { replace })));
  if (reply?.operation) account?.retries(reply.operation, replace);
  return reply !== undefined;
}

export async function hold(life: Life): Promise<boolean> {
  const { oracle, dice } = life;
  const { api } = life.bed;
  const [scope, place, lift] = dice.pick<[string, () => Promise<unknown>, () => Promise<unknown>]>([
    [
      'resource',
      () => life.api.holdResource(life.specimen.name, 'a test'),
      () => api.releaseResource(life.specimen.name),
    ],
    ['account', () => api.holdAccount('default', 'a test'), () => api.releaseAccount('default')],
    ['all', () => api.holdAll('a test'), () => api.releaseAll()],
  ]);
  if (oracle.holds.has(scope) || !(await life.ask(`hold ${scope}`, place))) return false;
  oracle.holds.add(scope);
  life.later(someTime(life), async () => {
    // A hold that has ended with its resource is not released, so that one which outlives it shows.
    if (oracle.holds.delete(scope)) await life.ask(`release ${scope}`, lift);
  });
  return true;
}

export async function changeSecret(life: Life): Promise<boolean> {
  const { dice, secrets, specimen } = life;
  const base = JSON.stringify(await specimen.manifestOf(life.file ?? nextDeclaration(life)));
  const used = [...secrets.keys()].filter((name) => base.includes(`"${name}"`));
  if (used.length === 0) return false;
  const name = dice.pick(used);
  life.story.tell(`change the secret ${name}`);
  await life.storeSecret(name, `Changed-${life.witness.secrets.size}-x`);
  return true;
}
