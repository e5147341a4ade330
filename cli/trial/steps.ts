import type { PlanView } from '../../client/index.ts';
import { asReviewed } from '../../client/reviewed.ts';
import { nodesIn } from '../../model/nodes.ts';
import { valueAt } from '../../model/spec/paths.ts';
import type { TrialEdit } from '../../model/trial.ts';
import { CliError } from '../failures.ts';
import { bold, yellow } from '../output/text.ts';
import { edited, type Subject } from './subject.ts';
import type { Attempt, TrialObject } from './trial-object.ts';

export interface TrialStep {
  name: 'create' | 'plan' | 'tag' | 'grow' | 'shrink' | 'forget' | 'import' | 'delete';
  title: string;
  /** Why this object cannot take the step, if it cannot. */
  whySkipped?: string;
  /** Throws unless the step did what it should. */
  run(object: TrialObject, attempt: Attempt): Promise<void>;
}

/** Paths and calls only, since this goes into the report and a value may be confidential. */
function contentsOf({ action, changes, steps }: PlanView): string {
  const named = [...changes.map(({ path }) => path), ...steps.map((step) => step.action)];
  return named.length > 0 ? `${action} (${named.join(', ')})` : action;
}

async function expectEmptyPlan({ client, name, manifest }: TrialObject): Promise<void> {
  const plan = await client.plan(name, manifest);
  if (plan.action === 'none' && plan.changes.length === 0) return;
  throw new CliError(`The plan should be empty, and is: ${contentsOf(plan)}.`);
}

async function nodesOf(object: TrialObject): Promise<number> {
  const resource = await object.read();
  if (!resource) throw new CliError(`${object.name} has gone. Its ttl may have ended; see --ttl.`);
  return nodesIn(resource.status.nodes.actual);
}

async function create(object: TrialObject, attempt: Attempt): Promise<void> {
  const { client, name, manifest } = object;
  const terms = { etag: null, approve: [] };
  await object.perform(attempt, async () => (await client.putResource(name, manifest, terms)).operation);
  await object.read();
}

/** Applies one edit as `apply` would, and then asks the cloud whether it shows. */
async function update(
  object: TrialObject,
  attempt: Attempt,
  edit: Pick<TrialEdit, 'path' | 'to'>,
  moreNodes: number,
): Promise<void> {
  const { client, name, subject } = object;
  const expected = (await nodesOf(object)) + moreNodes;
  const manifest = edited(subject.shape, object.manifest, edit);
  const plan = await client.plan(name, manifest);
  if (plan.action !== 'update') throw new CliError(`The plan should be an update, and is: ${contentsOf(plan)}.`);
  await object.perform(attempt, async () => (await client.putResource(name, manifest, asReviewed(plan))).operation);
  object.manifest = manifest;
  await expectEmptyPlan(object);
  const found = await nodesOf(object);
  if (found !== expected) throw new CliError(`It should have ${expected} nodes, and the cloud reports ${found}.`);
}

function resize(by: number): TrialStep['run'] {
  return (object, attempt) => {
    const { shape, setup } = object.subject;
    const { count: path = [] } = setup;
    return update(object, attempt, { path, to: Number(valueAt(shape, object.manifest.spec, path)) + by }, by);
  };
}

async function forget(object: TrialObject, attempt: Attempt): Promise<void> {
  await object.prepareToForget();
  object.session.narrator.print([
    [yellow('Until it is imported again, no ttl guards '), bold(String(object.externalId))],
    `If this command dies meanwhile: ${object.removalCommands().join(' && ')}`,
  ]);
  const operation = await object.delete(attempt, true);
  if (operation?.steps.length) throw new CliError('Forgetting should make no call to the cloud, and made one.');
  if (await object.read()) throw new CliError('Drover still has its record.');
}

async function adopt(object: TrialObject, attempt: Attempt): Promise<void> {
  const operation = await object.import(attempt);
  if (operation?.steps.length) throw new CliError('Importing should make no call to the cloud, and made one.');
  await object.read();
  await expectEmptyPlan(object);
}

async function remove(object: TrialObject, attempt: Attempt): Promise<void> {
  const { kept = [] } = (await object.delete(attempt)) ?? {};
  if (kept.length > 0) throw new CliError(`The delete left ${kept.join(', ')} in the cloud.`);
}

export function stepsFor({ setup, tagEdit }: Subject): TrialStep[] {
  const whyNoGrowth = setup.count ? undefined : 'it has no group of nodes that can grow';
  return [
    { name: 'create', title: 'Create', run: create },
    { name: 'plan', title: 'Plan, expecting no change', run: expectEmptyPlan },
    { name: 'tag', title: 'Edit a tag', run: (object, attempt) => update(object, attempt, tagEdit, 0) },
    { name: 'grow', title: 'Add a node', whySkipped: whyNoGrowth, run: resize(1) },
    { name: 'shrink', title: 'Remove a node', whySkipped: whyNoGrowth ?? setup.whyNoShrink, run: resize(-1) },
    { name: 'forget', title: 'Forget it', run: forget },
    { name: 'import', title: 'Import it', run: adopt },
    { name: 'delete', title: 'Delete', run: remove },
  ];
}
